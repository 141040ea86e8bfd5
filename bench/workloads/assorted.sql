-- Queries of many shapes that no other suite has, over the other suites' files.
-- files: g=g.parquet events=events.parquet lineitem=tpch1/lineitem.parquet orders=tpch1/orders.parquet customer=tpch1/customer.parquet part=tpch1/part.parquet clicks=irregular/pyarrow_clicks.parquet users=irregular/spark_users.parquet

-- count_star
SELECT count(*) FROM lineitem;
-- minmax
SELECT min(l_shipdate), max(l_shipdate), min(l_quantity), max(l_extendedprice) FROM lineitem;
-- limit10
SELECT * FROM lineitem LIMIT 10;
-- limit_zstd
SELECT * FROM clicks LIMIT 10;
-- offset
SELECT * FROM orders LIMIT 10 OFFSET 1000000;
-- distinct1
SELECT DISTINCT l_shipmode FROM lineitem;
-- cd_global
SELECT count(DISTINCT l_partkey) FROM lineitem;
-- cd_sparse
SELECT count(DISTINCT session_id) FROM clicks;
-- cd_text
SELECT count(DISTINCT o_comment) FROM orders;
-- many_sums
SELECT sum(v1), sum(v1+1), sum(v1+2), sum(v1+3), sum(v1+4), sum(v1+5), sum(v1+6), sum(v1+7), sum(v1+8), sum(v1+9) FROM g;
-- stats
SELECT avg(v3), stddev(v3), min(v3), max(v3), sum(v2), count(v3) FROM g;
-- pivot
SELECT l_returnflag, sum(CASE WHEN l_shipmode='AIR' THEN l_quantity END), sum(CASE WHEN l_shipmode='RAIL' THEN l_quantity END), sum(CASE WHEN l_shipmode='SHIP' THEN l_quantity END), count(*) FILTER (WHERE l_tax > 0.04) FROM lineitem GROUP BY 1;
-- month_trunc
SELECT date_trunc('month', ts) m, count(*), avg(dwell) FROM clicks GROUP BY 1;
-- range_join
SELECT count(*) FROM (SELECT o_totalprice p FROM orders WHERE o_orderkey < 200000) a JOIN (SELECT p_partkey*250 lo, p_partkey*250+250 hi FROM part WHERE p_partkey < 2000) b ON a.p >= b.lo AND a.p < b.hi;
-- ineq_join
SELECT count(*) FROM (SELECT c_acctbal x FROM customer WHERE c_custkey < 20000) a JOIN (SELECT c_acctbal y FROM customer WHERE c_custkey > 130000) b ON a.x > b.y + 10000;
-- or_join
SELECT count(*) FROM (SELECT * FROM customer WHERE c_custkey < 10000) c JOIN (SELECT * FROM orders WHERE o_orderkey < 80000) o ON c.c_custkey = o.o_custkey OR c.c_custkey = o.o_orderkey;
-- string_join
SELECT count(*) FROM orders a JOIN (SELECT DISTINCT o_comment FROM orders WHERE o_orderkey < 1000000) b ON a.o_comment = b.o_comment;
-- fanout
SELECT count(*), sum(a.o_totalprice - b.o_totalprice) FROM orders a JOIN orders b ON a.o_custkey = b.o_custkey AND a.o_orderdate < b.o_orderdate;
-- full_join
SELECT count(*), count(u.user_id), count(c.click_id) FROM users u FULL JOIN clicks c ON c.user_id = u.user_id;
-- not_in
SELECT count(*) FROM customer WHERE c_custkey NOT IN (SELECT o_custkey FROM orders);
-- union_d
SELECT count(*) FROM (SELECT l_partkey, l_suppkey FROM lineitem UNION SELECT o_custkey, o_orderkey FROM orders) t;
-- intersect
SELECT count(*) FROM (SELECT l_orderkey FROM lineitem WHERE l_quantity > 45 INTERSECT SELECT o_orderkey FROM orders WHERE o_orderstatus = 'F') t;
-- dedupe
SELECT * FROM (SELECT o_custkey, o_orderkey, o_totalprice, o_comment, row_number() OVER (PARTITION BY o_custkey ORDER BY o_orderdate DESC, o_orderkey) r FROM orders) t WHERE r = 1;
-- share
SELECT o_orderkey, o_totalprice / sum(o_totalprice) OVER (PARTITION BY o_custkey) s FROM orders;
-- total
SELECT id6, v3 / sum(v3) OVER () s FROM g;
-- global_run
SELECT o_orderkey, sum(o_totalprice) OVER (ORDER BY o_orderkey) s FROM orders;
-- rownum
SELECT l_orderkey, l_linenumber, row_number() OVER (ORDER BY l_orderkey, l_linenumber) r FROM lineitem;
-- moving_max
SELECT o_orderkey, max(o_totalprice) OVER (PARTITION BY o_orderpriority ORDER BY o_orderkey ROWS BETWEEN 1000 PRECEDING AND CURRENT ROW) s FROM orders;
-- ntile
SELECT o_orderkey, ntile(10) OVER (ORDER BY o_totalprice, o_orderkey) s FROM orders;
-- median
SELECT median(v3) FROM g;
-- mode
SELECT id1, count(*), max_by(id6, v3) FROM g GROUP BY 1;
-- strmax
SELECT l_suppkey, min(l_comment), max(l_comment) FROM lineitem GROUP BY 1;
-- ilike
SELECT count(*) FROM lineitem WHERE l_comment ILIKE '%FINAL%dep%';
-- concat
SELECT concat(c_name, ' ', c_phone, ' ', o_clerk), lpad(CAST(o_orderkey AS STRING), 10, '0') FROM orders JOIN customer ON o_custkey = c_custkey;
-- split_part
SELECT split_part(url, '/', 5) w, count(*) FROM clicks GROUP BY 1;
-- md5
SELECT max(md5(o_comment)) FROM orders;
-- in_list
SELECT count(*) FROM lineitem WHERE l_partkey IN (1,50,3000,4500,9000,12345,23456,34567,45678,56789,67890,78901,89012,90123,101234,199999);
-- sorted_already
SELECT l_orderkey, l_quantity FROM lineitem ORDER BY l_orderkey;
-- sort_wide
SELECT * FROM orders ORDER BY o_orderdate DESC, o_orderkey;
-- topk_text
SELECT l_comment FROM lineitem ORDER BY l_comment LIMIT 10;
-- topk_big
SELECT l_orderkey, l_linenumber, l_extendedprice FROM lineitem ORDER BY l_extendedprice, l_orderkey, l_linenumber LIMIT 100000;
-- cube
SELECT l_returnflag, l_shipmode, l_shipinstruct, sum(l_quantity) FROM lineitem GROUP BY CUBE(l_returnflag, l_shipmode, l_shipinstruct);
-- histogram
SELECT floor(v3) b, count(*) FROM g GROUP BY 1;
-- dec_div
SELECT sum(round(l_extendedprice / l_quantity, 2)) FROM lineitem;
-- maths
SELECT sum(ln(v3+1) * exp(-v3/100) + pow(v3, 2) + sqrt(v3)) FROM g;
-- recursive
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM r WHERE n < 90) SELECT sum(n) FROM r;
-- isnull
SELECT count(*) FROM clicks WHERE phrase IS NULL;
-- counts
SELECT count(user_id), count(price), count(url) FROM clicks;
