-- Sparse 64-bit keys, skew, nulls, long and non-ASCII strings and shuffled rows, in zstd Parquet with large row groups.
-- files: clicks=irregular/pyarrow_clicks.parquet users=irregular/spark_users.parquet

-- skewed_group
SELECT user_id, count(*) n, sum(price) spent FROM clicks GROUP BY user_id ORDER BY n DESC, user_id LIMIT 20;
-- sparse_group
SELECT count(*) n, max(longest) longest FROM (SELECT session_id, max(dwell) longest FROM clicks GROUP BY session_id) t;
-- string_group
SELECT url, count(*) n FROM clicks GROUP BY url ORDER BY n DESC, url LIMIT 20;
-- distinct_users
SELECT phrase, count(DISTINCT user_id) n FROM clicks WHERE phrase IS NOT NULL GROUP BY phrase ORDER BY n DESC, phrase LIMIT 20;
-- sparse_join
SELECT region, count(*) n, avg(dwell) dwell FROM clicks c JOIN users u ON c.user_id = u.user_id GROUP BY region;
-- selective_join
SELECT full_name, sum(price) spent FROM clicks c JOIN users u ON c.user_id = u.user_id WHERE age = 33 GROUP BY full_name;
-- anti_join
SELECT count(*) n FROM users u WHERE NOT EXISTS (SELECT 1 FROM clicks c WHERE c.user_id = u.user_id);
-- search
SELECT count(*) n, min(ts) earliest FROM clicks WHERE url LIKE '%検索1%' AND price > 5;
-- characters
SELECT substr(full_name, 1, 2) head, sum(length(full_name)) chars FROM users GROUP BY 1;
-- latest
SELECT click_id, url FROM clicks ORDER BY ts DESC, click_id LIMIT 50;
-- lookup
SELECT * FROM clicks WHERE session_id BETWEEN 1000000000000000000 AND 1000100000000000000;
-- sessions
SELECT max(n) n FROM (SELECT row_number() OVER (PARTITION BY user_id ORDER BY ts) n FROM clicks) t;
