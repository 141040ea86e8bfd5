-- Orders, their lines and a calendar, made from row numbers.
CREATE DATABASE shop;
USE shop;

CREATE TABLE tbDate USING parquet AS
SELECT day AS dateID, date_format(day, 'yyyyMM') AS theyearmonth, year(day) AS theyear, month(day) AS themonth
FROM (SELECT date_add(DATE '2004-01-01', CAST(id AS INT)) AS day FROM range(1826));

CREATE TABLE tbStock USING parquet AS
SELECT concat('BYSL', id) AS ordernumber, concat('L', id % 17) AS locationid,
       date_add(DATE '2004-01-01', pmod(hash(id), 1826)) AS dateID
FROM range(20000);

CREATE TABLE tbStockDetail USING parquet AS
SELECT ordernumber, rownum, itemid, qty, price, qty * price AS amount
FROM (SELECT concat('BYSL', pmod(hash(id, 1), 20000)) AS ordernumber, id AS rownum, concat('FS', id % 997) AS itemid,
             1 + pmod(hash(id, 2), 9) AS qty, CAST(pmod(hash(id, 3), 50000) / 100 AS DECIMAL(8, 2)) AS price
      FROM range(200000));
