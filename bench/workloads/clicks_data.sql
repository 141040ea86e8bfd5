-- DuckDB statements that write the rows of clicks.sql, as irregular_data.sql does. Visits come in order of time, a site's
-- pages and a visitor's region and phone go together, and most searches and advertisements are empty.

COPY (WITH draws AS (SELECT i, skewed(i // 3, 70, 6000) site, skewed(i, 71, 4000000) page, pick(i, 72, 100) mood,
                            CASE WHEN pick(i // 3, 73, 3) = 0 THEN skewed(i // 3, 74, 50000) ELSE pick(i // 3, 75, 2500000) END visitor
                     FROM range(8000000) r(i))
      SELECT sparse(i, 76) hit_id, sparse(visitor, 77) visitor_id, site::INT site_id,
             (hash(visitor, 78) >> 33)::INT address, skewed(visitor, 79, 9000)::INT region_id,
             TIMESTAMP '2026-07-01' + to_seconds(i // 3 + pick(i, 80, 600)) hit_time, DATE '2026-07-01' + (i // 259200)::INT hit_date,
             'https://' || word(page % 700) || '.example/' || word(page // 700) || '/item?id=' || md5(page::VARCHAR)[:10 + page % 20] url,
             sparse(page, 81) url_hash, word(page % 9000) || ' ' || word(page // 40) || ' | Online ' || word(page % 700) title,
             CASE WHEN mood < 30 THEN '' ELSE 'https://' || CASE WHEN mood < 60 THEN 'www.' ELSE '' END || word(skewed(i, 82, 30000))
                  || '.example/from/' || md5(skewed(i, 83, 60)::VARCHAR) END referrer,
             CASE WHEN mood < 87 THEN '' ELSE word(skewed(i, 84, 200000)) || ' ' || word(skewed(i, 85, 3000)) END phrase,
             CASE WHEN mood < 87 THEN 0 ELSE 1 + skewed(i, 86, 60) END::SMALLINT search_engine,
             CASE WHEN pick(i, 87, 150) > 0 THEN 0 ELSE 1 + skewed(i, 88, 18) END::SMALLINT ad_network,
             CASE WHEN pick(visitor, 89, 16) > 0 THEN '' ELSE 'Phone ' || skewed(visitor, 90, 160) END phone_model,
             [1366, 1920, 1280, 1440, 390, 1024, 2560][1 + skewed(visitor, 91, 8) % 7]::SMALLINT screen_width,
             (pick(i, 92, 12) = 0)::SMALLINT is_reload, (pick(i, 93, 20) = 0)::SMALLINT is_link
      FROM draws ORDER BY i) TO 'pyarrow_hits.parquet';
