SET spark.sql.shuffle.partitions=20;
USE shop;

-- Orders and revenue by year.
SELECT c.theyear, count(DISTINCT a.ordernumber) AS orders, sum(b.amount) AS revenue
FROM tbStock a JOIN tbStockDetail b ON a.ordernumber = b.ordernumber JOIN tbDate c ON a.dateID = c.dateID
GROUP BY c.theyear ORDER BY c.theyear;

-- The largest order of each year.
SELECT c.theyear, max(d.total) AS largest
FROM tbDate c JOIN (
  SELECT a.dateID, a.ordernumber, sum(b.amount) AS total
  FROM tbStock a JOIN tbStockDetail b ON a.ordernumber = b.ordernumber
  GROUP BY a.dateID, a.ordernumber) d ON c.dateID = d.dateID
GROUP BY c.theyear SORT BY c.theyear;

-- The ten best months, kept in a table.
CREATE TABLE best (theyear INT, themonth INT, revenue DECIMAL(18, 2)) USING parquet;
INSERT INTO TABLE best
SELECT c.theyear, c.themonth, sum(b.amount) AS revenue
FROM tbStock a JOIN tbStockDetail b ON a.ordernumber = b.ordernumber JOIN tbDate c ON a.dateID = c.dateID
GROUP BY c.theyear, c.themonth ORDER BY revenue DESC LIMIT 10;
SELECT * FROM best ORDER BY revenue DESC;

SHOW TABLES;
DROP TABLE best;
SHOW TABLES;
