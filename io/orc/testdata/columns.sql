id
id % 3 = 0 AND id < 2000 AS flag
tinyint(if(id % 500 < 200, 7, pmod(hash(id), 256) - 128)) AS tiny
smallint(nullif(pmod(hash(id, 1), 9) - 4, 0) * 8000) AS small
int(id DIV 5) AS repeats
int(100000 - id * id DIV 7) AS falling
if(id % 97 = 0, -5000000000 + id, pmod(hash(id, 2), 50) - 9000000000) AS patched
CASE WHEN id = 1 THEN 9223372036854775807 WHEN id = 2 THEN -9223372036854775808 ELSE shiftright(xxhash64(id), int(id DIV 40)) END AS widths
if(id < 1000, NULL, int(id)) AS late
float(nullif(id % 16, 3) / 4) AS single
CASE id WHEN 1500 THEN double('NaN') WHEN 1501 THEN double('-Infinity') ELSE double(id DIV 100) END AS real
cast((id * 5 - 3000) / 100 AS decimal(9, 2)) AS price
cast(if(id % 50 = 0, concat(id, repeat('9', 28), '.5'), string(id % 9)) AS decimal(38, 6)) AS huge
cast(if(id % 200 = 0, -999999999999999999 + id, nullif(id % 4, 1)) AS decimal(18, 0)) AS longest
element_at(array('', 'red', NULL, 'a colour with a long name', 'é'), int(pmod(hash(id, 3), 5)) + 1) AS colour
if(id % 11 = 0, NULL, concat(lpad(string(id), 4, '0'), repeat('x', int(id % 20)))) AS text
cast(nullif(repeat('b', int(id % 4)), 'b') AS binary) AS bytes
if(id = 5, DATE'0900-03-04', date_add(DATE'1969-01-01', int(id))) AS day
if(id % 13 = 0, NULL, timestamp_micros((id - 1000) * 3600000000 + element_at(array(0, 1, 1000, 500000, 999999), int(id % 5) + 1))) AS instant
TIMESTAMP_NTZ'2024-03-10 02:30:00' + make_dt_interval(0, 0, int(id)) AS wall
make_ym_interval(0, int(id % 30)) AS months
make_dt_interval(int(id % 3), 0, 0, 1.5) AS span
if(id % 7 = 0, NULL, transform(sequence(0, int(id % 4)), x -> nullif(x, 2))) AS numbers
if(id % 5 = 0, NULL, named_struct('name', nullif(string(id % 3), '1'), 'inner', if(id % 4 = 0, NULL, named_struct('n', id, 'flag', id % 8 = 1)))) AS record
if(id % 6 = 0, map(), map(string(id % 2), NULL, 'a', array(named_struct('d', 1.5)))) AS pairs
cast(NULL AS string) AS nothing
