-- The first release ran these to write the folder released. stock.csv had the one line 1;tea.
CREATE TABLE kinds AS SELECT true b, 1Y ti, 2S si, 3 i, 4L l, 1.5F f, 2.5D dbl, 12345678901234567890.12 big, 'é' str,
  cast('bytes' AS BINARY) bin, DATE'2024-02-29' d, TIMESTAMP'2024-02-29 12:00:00.5' ts, TIMESTAMP_NTZ'2024-02-29 13:00:00' ntz,
  array(1, NULL) arr, map('k', 1) m, named_struct('a', 1, 'b', 'x') st;
CREATE TABLE loaded (id INT, name STRING) USING csv OPTIONS (sep ';', header false);
LOAD DATA INPATH 'stock.csv' INTO TABLE loaded;
CREATE DATABASE shop;
CREATE TABLE shop.sales (id INT NOT NULL, amount DECIMAL(9, 2) COMMENT 'in euros', code CHAR(3)) PARTITIONED BY (at TIMESTAMP, company STRING);
INSERT INTO shop.sales VALUES (1, 2.5, 'ab', TIMESTAMP'2023-01-01', 'Acme Inc.'), (2, 4, 'c', TIMESTAMP'2024-01-01', 'a/b');
INSERT INTO shop.sales VALUES (3, NULL, NULL, NULL, NULL), (4, 1, 'd', TIMESTAMP'2025-01-01', 'emptied');
TRUNCATE TABLE shop.sales PARTITION (company = 'emptied');
CREATE VIEW shop.totals AS SELECT sum(amount) total FROM shop.sales;
