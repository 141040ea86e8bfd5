-- Joins by order: ten million rows against about one million, with a hundred keys and with a hundred thousand.
-- files: g=g.parquet

-- asof_few_keys
SELECT count(*) n, sum(b.v3) total FROM g a ASOF JOIN (SELECT * FROM g WHERE v1 = 1 AND v2 <= 7) b ON a.id4 = b.id4 AND a.v3 >= b.v3;
-- asof_many_keys
SELECT count(*) n, sum(b.v3) total FROM g a ASOF JOIN (SELECT * FROM g WHERE v1 = 1 AND v2 <= 7) b ON a.id6 = b.id6 AND a.v3 >= b.v3;
-- range_few_keys
SELECT count(*) n, sum(b.v2) total FROM g a JOIN (SELECT * FROM g WHERE v1 = 1 AND v2 <= 7) b ON a.id4 = b.id4 AND b.v3 BETWEEN a.v3 - 0.01 AND a.v3;
-- range_many_keys
SELECT count(*) n, sum(b.v2) total FROM g a JOIN (SELECT * FROM g WHERE v1 = 1 AND v2 <= 7) b ON a.id6 = b.id6 AND b.v3 BETWEEN a.v3 - 10 AND a.v3;
