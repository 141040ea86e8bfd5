-- DuckDB statements that write the rows of fleet.sql, as irregular_data.sql does.

COPY (SELECT i::INT vehicle, upper(substr(md5(i::VARCHAR), 1, 7)) plate, ['bike', 'scooter', 'car', 'van'][1 + skewed(i, 300, 5)] kind,
             word(skewed(i, 301, 60)) depot, DATE '2022-01-01' + pick(i, 302, 1200)::INT bought
      FROM range(40000) r(i)) TO 'pandas_vehicles.parquet';

COPY (SELECT i trip, pick(i, 303, 38000)::INT vehicle, sparse(skewed(i, 304, 900000), 305) rider,
             TIMESTAMP '2026-01-01' + to_seconds(i * 5 + pick(i, 306, 600)) started, (60 + skewed(i, 307, 7200))::INT duration,
             skewed(i, 308, 2500)::INT origin, pick(i, 309, 2500)::INT destination, (100 + skewed(i, 310, 60000)) / 1e3 km,
             (150 + skewed(i, 311, 9000)) / 1e2 fare, CASE WHEN pick(i, 312, 5) = 0 THEN pick(i, 313, 800) / 1e2 END tip,
             ['card', 'wallet', 'pass', 'cash'][1 + skewed(i, 314, 5)] payment,
             CASE WHEN pick(i, 315, 12) = 0 THEN word(skewed(i, 316, 3000)) || ' ' || word(pick(i, 317, 400)) || ', ' || word(pick(i, 318, 90)) END remark
      FROM range(6000000) r(i)) TO 'pandas_trips.parquet';

COPY (SELECT (i // 100)::INT vehicle, TIMESTAMP '2026-06-01' + to_seconds(i % 100 * 900 + pick(i, 319, 60)) seen,
             52.3 + pick(i, 320, 400000) / 1e6 lat, 13.1 + pick(i, 321, 600000) / 1e6 lon, (100 - i % 100 * (1 + pick(i // 100, 322, 3)) % 100)::INT charge,
             CASE WHEN pick(i, 323, 40) = 0 THEN 'E' || skewed(i, 324, 200) END fault
      FROM range(4000000) r(i)) TO 'spark_pings.parquet';
