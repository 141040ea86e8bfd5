-- DuckDB statements that write the rows of irregular.sql. A file whose name starts with a writer's is then written
-- again by that writer.

COPY (SELECT sparse(i, 1) user_id, word(pick(i, 2, 3000)) || ' ' || word(pick(i, 3, 200000)) full_name,
             CASE WHEN pick(i, 4, 20) > 0 THEN 'Région ' || word(skewed(i, 5, 2000)) END region,
             DATE '2015-01-01' + pick(i, 6, 4000)::INT joined, CASE WHEN pick(i, 7, 3) > 0 THEN pick(i, 8, 90)::INT END age
      FROM range(1000000) r(i) ORDER BY hash(i, 9)) TO 'spark_users.parquet';

COPY (SELECT sparse(i, 10) click_id, CASE WHEN pick(i, 11, 10) > 0 THEN sparse(skewed(i, 12, 1100000), 1) END user_id,
             sparse(pick(i, 13, 1500000), 14) session_id, TIMESTAMP '2026-01-01' + to_microseconds(pick(i, 15, 31536000000000)) ts,
             'https://www.example.org/catalogue/' || word(skewed(i, 16, 5000)) || '/products/' || md5(skewed(i, 17, 2000000)::VARCHAR) url,
             CASE WHEN pick(i, 18, 4) = 0 THEN word(skewed(i, 19, 20000)) || ' ' || word(skewed(i, 20, 500)) END phrase,
             CASE WHEN pick(i, 21, 5) > 0 THEN (skewed(i, 22, 1000000) / 100)::DECIMAL(12, 2) END price,
             CASE WHEN pick(i, 23, 50) > 0 THEN pick(i, 24, 1000000000) / 1e6 END dwell
      FROM range(5000000) r(i) ORDER BY hash(i, 25)) TO 'pyarrow_clicks.parquet';
