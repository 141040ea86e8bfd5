-- Queries that share one session: "short" is timed while thirty readers of "paused" have stopped after
-- one row, and each of the others runs again and again.
-- files: lineitem=tpch1/lineitem.parquet orders=tpch1/orders.parquet
-- memory: 256

-- short
SELECT o_custkey, count(*) n FROM orders GROUP BY 1 ORDER BY n DESC, o_custkey LIMIT 10;
-- paused
SELECT l_orderkey AS key, double(l_extendedprice) AS price, l_shipdate AS shipped, l_comment AS comment FROM lineitem;
-- group
SELECT count(*) n, max(total) total FROM (SELECT l_partkey, l_shipdate, l_comment, sum(l_extendedprice) total FROM lineitem GROUP BY 1, 2, 3) t;
-- sort
SELECT l_orderkey, l_extendedprice, l_comment FROM lineitem ORDER BY l_extendedprice, l_orderkey;
-- join
SELECT count(*) n, max(concat(o_comment, o_clerk, l_comment)) longest FROM lineitem JOIN orders ON l_orderkey = o_orderkey;
-- window
SELECT sum(n) total FROM (SELECT rank() OVER (PARTITION BY l_suppkey ORDER BY l_shipdate, l_comment) n FROM lineitem) t;
