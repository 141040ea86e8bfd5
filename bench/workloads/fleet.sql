-- A hire fleet's reports, with doubles and times.
-- files: vehicles=fleet/pandas_vehicles.parquet trips=fleet/pandas_trips.parquet pings=fleet/spark_pings.parquet

-- daily_takings
SELECT CAST(started AS DATE) d, payment, count(*) n, sum(fare + coalesce(tip, 0)) taken FROM trips GROUP BY 1, 2 ORDER BY 1, 2;
-- rush_hours
SELECT extract(hour FROM started) h, kind, count(*) n, avg(km * 3600 / duration) speed FROM trips t JOIN vehicles v ON t.vehicle = v.vehicle GROUP BY 1, 2;
-- busiest_routes
SELECT origin, destination, count(*) n, avg(duration) duration FROM trips GROUP BY 1, 2 ORDER BY n DESC, origin, destination LIMIT 25;
-- regulars
SELECT count(*) n, avg(spent) spent FROM (SELECT rider, sum(fare) spent FROM trips GROUP BY 1 HAVING count(*) >= 10) t;
-- monthly_riders
SELECT extract(month FROM started) m, count(DISTINCT rider) riders, count(DISTINCT vehicle) used FROM trips GROUP BY 1;
-- complaints
SELECT depot, count(*) n FROM trips t JOIN vehicles v ON t.vehicle = v.vehicle WHERE lower(remark) LIKE '%cheap1%' GROUP BY 1;
-- one_week
SELECT * FROM trips WHERE started >= TIMESTAMP '2026-05-04 00:00:00' AND started < TIMESTAMP '2026-05-11 00:00:00' AND km > 30 ORDER BY fare DESC, trip;
-- never_hired
SELECT kind, count(*) n FROM vehicles v WHERE NOT EXISTS (SELECT 1 FROM trips t WHERE t.vehicle = v.vehicle) GROUP BY 1;
-- fare_spread
SELECT payment, median(fare) usual, stddev(fare) spread, max(fare / km) steepest FROM trips GROUP BY 1;
-- last_seen
SELECT plate, lat, lon, charge FROM (SELECT *, row_number() OVER (PARTITION BY vehicle ORDER BY seen DESC) r FROM pings) p
JOIN vehicles v ON p.vehicle = v.vehicle WHERE r = 1;
-- recharges
SELECT count(*) n FROM (SELECT charge - lag(charge) OVER (PARTITION BY vehicle ORDER BY seen) gain FROM pings) t WHERE gain > 50;
-- heat_map
SELECT floor(lat * 100) y, floor(lon * 100) x, count(*) n, count(fault) faults FROM pings GROUP BY 1, 2;
