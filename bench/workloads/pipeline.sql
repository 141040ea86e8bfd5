-- Everyday pipeline work: nested data, cleaning, parsing, rolling windows and graphs.
-- files: orders=pipeline/pyarrow_orders.parquet signups=pipeline/pyarrow_signups.parquet log=pipeline/pyarrow_log.parquet
-- files: readings=pipeline/pyarrow_readings.parquet follows=pipeline/pyarrow_follows.parquet staff=pipeline/pyarrow_staff.parquet

-- best_sellers
SELECT item.sku, sum(item.quantity * item.price) revenue FROM orders LATERAL VIEW explode(items) t AS item GROUP BY 1;
-- in DuckDB
SELECT item.sku, sum(item.quantity * item.price) revenue FROM (SELECT unnest(items) item FROM orders) GROUP BY 1;
-- bulk_orders
SELECT shipping.city, count(*) n FROM orders WHERE size(filter(items, i -> i.quantity > 3)) > 1 GROUP BY 1;
-- in DuckDB
SELECT shipping.city, count(*) n FROM orders WHERE len(list_filter(items, lambda i: i.quantity > 3)) > 1 GROUP BY 1;
-- order_sizes
SELECT aggregate(items, 0, (n, i) -> n + i.quantity) units, count(*) n FROM orders GROUP BY 1;
-- in DuckDB
SELECT list_sum(list_transform(items, lambda i: i.quantity)) units, count(*) n FROM orders GROUP BY 1;
-- label_sets
SELECT array_join(sort_array(array_distinct(labels)), ',') label_set, count(*) n FROM orders WHERE size(labels) > 0 GROUP BY 1 HAVING count(*) > 20;
-- in DuckDB
SELECT array_to_string(list_sort(list_distinct(labels)), ',') label_set, count(*) n FROM orders WHERE len(labels) > 0 GROUP BY 1 HAVING count(*) > 20;
-- campaigns
SELECT attributes['channel'] channel, attributes['campaign'] campaign, count(*) n FROM orders WHERE shipping.express GROUP BY 1, 2;
-- cities_of_customers
SELECT size(cities) n, count(*) customers FROM (SELECT collect_set(shipping.city) cities FROM orders GROUP BY customer_id) t GROUP BY 1;
-- in DuckDB
SELECT len(cities) n, count(*) customers FROM (SELECT list(DISTINCT shipping.city) cities FROM orders GROUP BY customer_id) t GROUP BY 1;
-- histories
SELECT customer_id, sort_array(collect_list(order_id)) order_ids FROM orders GROUP BY customer_id;
-- in DuckDB
SELECT customer_id, list_sort(list(order_id)) order_ids FROM orders GROUP BY customer_id;
-- cohorts
SELECT date_trunc('month', first_placed) cohort, month(placed) m, count(DISTINCT customer_id) n
FROM (SELECT customer_id, placed, min(placed) OVER (PARTITION BY customer_id) first_placed FROM orders) t GROUP BY 1, 2;

-- tidy_names
SELECT id, lower(regexp_replace(trim(full_name), ' +', ' ')) tidy FROM signups;
-- in DuckDB
SELECT id, lower(regexp_replace(trim(full_name), ' +', ' ', 'g')) tidy FROM signups;
-- phone_digits
SELECT id, regexp_replace(phone, '[^0-9]', '') digits FROM signups;
-- in DuckDB
SELECT id, regexp_replace(phone, '[^0-9]', '', 'g') digits FROM signups;
-- one_per_email
SELECT id, email, phone FROM (SELECT *, row_number() OVER (PARTITION BY lower(email) ORDER BY id DESC) n FROM signups) t WHERE n = 1;
-- incomes
SELECT split_part(lower(email), '@', 2) provider, avg(try_cast(income AS DOUBLE)) income FROM signups GROUP BY 1;
-- last_seen
SELECT date_format(to_timestamp(seen, 'dd/MM/yyyy HH:mm:ss'), 'yyyy-MM') m, count(*) n FROM signups GROUP BY 1;
-- in DuckDB
SELECT strftime(strptime(seen, '%d/%m/%Y %H:%M:%S'), '%Y-%m') m, count(*) n FROM signups GROUP BY 1;
-- plans
SELECT get_json_object(profile, '$.plan') plan, get_json_object(profile, '$.device.os') os, sum(int(get_json_object(profile, '$.seats'))) seats
FROM signups GROUP BY 1, 2;
-- in DuckDB
SELECT profile ->> '$.plan' plan, profile ->> '$.device.os' os, sum((profile ->> '$.seats')::INT) seats FROM signups GROUP BY 1, 2;
-- pseudonyms
SELECT id, sha2(lower(email), 256) pseudonym FROM signups;
-- in DuckDB
SELECT id, sha256(lower(email)) pseudonym FROM signups;
-- requests
SELECT regexp_extract(line, '"([A-Z]+) /([a-z]+)', 2) section, regexp_extract(line, '" ([0-9]{3}) ', 1) status,
       sum(CAST(regexp_extract(line, '([0-9]+)$', 1) AS BIGINT)) bytes FROM log GROUP BY 1, 2;
-- clients
SELECT split(line, ' ')[0] client, count(*) n FROM log WHERE line LIKE '%" 500 %' GROUP BY 1;
-- in DuckDB
SELECT string_split(line, ' ')[1] client, count(*) n FROM log WHERE line LIKE '%" 500 %' GROUP BY 1;

-- hourly_mean
SELECT sensor, taken, avg(reading) OVER (PARTITION BY sensor ORDER BY taken RANGE BETWEEN INTERVAL 1 HOUR PRECEDING AND CURRENT ROW) mean FROM readings;
-- filled
SELECT sensor, taken, last_value(reading) IGNORE NULLS OVER (PARTITION BY sensor ORDER BY taken) reading FROM readings;
-- in DuckDB
SELECT sensor, taken, last_value(reading IGNORE NULLS) OVER (PARTITION BY sensor ORDER BY taken) reading FROM readings;
-- outliers
SELECT sensor, count(*) n FROM (SELECT sensor, reading, avg(reading) OVER w mean, stddev(reading) OVER w deviation FROM readings
                                WINDOW w AS (PARTITION BY sensor ORDER BY taken ROWS BETWEEN 30 PRECEDING AND 1 PRECEDING)) t
WHERE abs(reading - mean) > 2.0001 * deviation GROUP BY sensor;
-- hourly_range
SELECT sensor, date_trunc('hour', taken) h, min(reading) low, max(reading) high, max_by(reading, taken) latest FROM readings WHERE reading > 0 GROUP BY 1, 2;

-- mutual
SELECT count(*) n FROM follows a JOIN follows b ON a.follower = b.followed AND a.followed = b.follower;
-- two_steps
SELECT a.follower, count(DISTINCT b.followed) n FROM follows a JOIN follows b ON a.followed = b.follower GROUP BY 1;
-- page_rank_step
SELECT followed, sum(1e0 / n) score FROM follows JOIN (SELECT follower, count(*) n FROM follows GROUP BY 1) d USING (follower) GROUP BY followed;
-- depths
WITH RECURSIVE chain (id, depth) AS (SELECT id, 0 FROM staff WHERE id = 0
                                     UNION ALL SELECT s.id, depth + 1 FROM staff s JOIN chain c ON s.manager = c.id)
SELECT depth, count(*) n FROM chain GROUP BY depth;
