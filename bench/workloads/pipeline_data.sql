-- DuckDB statements that write the rows of pipeline.sql, as irregular_data.sql does.

COPY (SELECT i order_id, skewed(i, 150, 400000) customer_id, TIMESTAMP '2026-01-01' + to_seconds(i * 15 + pick(i, 151, 900)) placed,
             {'city': word(skewed(i, 152, 4000)), 'zip': lpad(pick(i, 153, 99999)::VARCHAR, 5, '0'), 'express': pick(i, 154, 5) = 0} shipping,
             list_transform(range(1 + skewed(i, 155, 9)), lambda k: {
                 'sku': 'SKU-' || skewed(i * 9 + k, 156, 60000), 'quantity': (1 + skewed(i * 9 + k, 157, 6))::INT,
                 'price': ((99 + skewed(i * 9 + k, 158, 50000)) / 100)::DECIMAL(9, 2)}) items,
             list_transform(range(pick(i, 159, 5)), lambda k: word(skewed(i * 5 + k, 160, 200))) labels,
             MAP {'channel': ['web', 'app', 'shop'][1 + pick(i, 161, 3)], 'campaign': word(skewed(i, 162, 900))} attributes
      FROM range(2000000) r(i)) TO 'pyarrow_orders.parquet';

COPY (SELECT i id, ['', ' ', '  '][1 + pick(i, 163, 3)] || word(pick(p, 164, 9000)) || '  ' || upper(word(pick(p, 165, 70000))) || ' ' full_name,
             ['User', 'user', 'USER'][1 + pick(i, 166, 3)] || p || '@Mail' || skewed(p, 167, 500) || '.example' email,
             '+' || (1 + pick(p, 168, 98)) || ' (' || (100 + pick(p, 169, 900)) || ') ' || (100 + pick(p, 170, 900)) || '-' || (1000 + pick(p, 171, 9000)) phone,
             strftime(TIMESTAMP '2020-01-01' + to_seconds(pick(i, 172, 200000000)), '%d/%m/%Y %H:%M:%S') seen,
             CASE WHEN pick(i, 173, 20) = 0 THEN 'n/a' ELSE (pick(i, 174, 10000000) / 100)::VARCHAR END income,
             '{"plan":"' || ['free', 'team', 'pro'][1 + pick(i, 175, 3)] || '","seats":' || (1 + skewed(i, 176, 500)) || ',"device":{"os":"'
               || ['ios', 'android', 'linux'][1 + pick(i, 177, 3)] || '","id":"' || md5(i::VARCHAR) || '"}}' profile
      FROM (SELECT i, pick(i, 178, 1200000) p FROM range(2000000) r(i))) TO 'pyarrow_signups.parquet';

COPY (SELECT '10.' || pick(i, 179, 8) || '.' || skewed(i, 180, 256) || '.' || pick(i, 181, 256) || ' - [' || strftime(TIMESTAMP '2026-03-01' + to_seconds(i // 9), '%Y-%m-%d %H:%M:%S')
             || '] "' || ['GET', 'GET', 'POST'][1 + pick(i, 182, 3)] || ' /' || ['item', 'cart', 'api/v2'][1 + pick(i, 183, 3)] || '/' || skewed(i, 184, 90000)
             || ' HTTP/1.1" ' || [200, 200, 200, 304, 404, 500][1 + pick(i, 185, 6)] || ' ' || skewed(i, 186, 900000) line
      FROM range(2000000) r(i)) TO 'pyarrow_log.parquet';

COPY (SELECT (i % 2000)::INT sensor, TIMESTAMP '2026-01-01' + to_seconds(i // 2000 * 60 + pick(i, 187, 50)) taken,
             CASE WHEN pick(i, 188, 15) > 0 THEN 20 + pick(i, 189, 10000) / 1e3 END reading
      FROM range(4000000) r(i)) TO 'pyarrow_readings.parquet';

COPY (SELECT DISTINCT pick(i, 190, 500000) follower, skewed(i, 191, 500000) followed FROM range(2000000) r(i) ORDER BY hash(follower, followed)) TO 'pyarrow_follows.parquet';
COPY (SELECT i id, CASE WHEN i > 0 THEN i // 3 - pick(i, 192, 1 + i // 6) END manager FROM range(1000000) r(i) ORDER BY hash(i, 193)) TO 'pyarrow_staff.parquet';
