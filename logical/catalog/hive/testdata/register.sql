CREATE DATABASE shop;
USE shop;
CREATE TABLE sales (Id INT, amount DECIMAL(6,2), tags ARRAY<STRUCT<`Tag name`: STRING>>, code CHAR(3), Year INT, country STRING)
  USING parquet PARTITIONED BY (Year, country);
INSERT INTO sales VALUES (1, 2.5, array(struct('x')), 'a', 2023, 'FR'), (2, 3, NULL, 'b', 2024, 'a/b c%'), (3, 4, array(), 'a', NULL, 'DE');
CREATE TABLE events (id BIGINT, at TIMESTAMP) USING json;
INSERT INTO events VALUES (1, TIMESTAMP'2024-02-03 04:05:06');
CREATE TABLE notes (id INT, note STRING) USING csv OPTIONS (sep ';');
INSERT INTO notes VALUES (1, 'say "hi"; go');
CREATE TABLE stock (id INT, name STRING, sizes ARRAY<INT>, prices MAP<STRING, DOUBLE>, raw BINARY) PARTITIONED BY (day DATE)
  ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY '|' STORED AS TEXTFILE;
INSERT INTO stock PARTITION (day = '2024-01-02') VALUES (1, '', array(1, NULL), map('a', 1.5D), X'4142'), (NULL, NULL, array(), NULL, NULL);
CREATE TABLE moved (id INT) PARTITIONED BY (part STRING) STORED AS parquet;
ALTER TABLE moved ADD PARTITION (part = 'p') LOCATION '${dir}/elsewhere';
INSERT INTO moved PARTITION (part = 'p') VALUES (7);
CREATE TABLE columnar (Id INT, at TIMESTAMP, tags ARRAY<STRING>) PARTITIONED BY (part INT) STORED AS orc TBLPROPERTIES ('orc.compress' = 'ZLIB');
INSERT INTO columnar PARTITION (part = 1) VALUES (1, TIMESTAMP'2024-02-03 04:05:06', array('a', NULL));
CREATE TABLE sequenced (id INT) STORED AS sequencefile;
CREATE VIEW early (n) AS SELECT id FROM sales WHERE year < 2024;
