-- Rewriting TPC-H's largest table as one file. Parquet is compressed with snappy.
-- files: lineitem=tpch1/lineitem.parquet

-- parquet > parquet
SELECT * FROM lineitem;
-- csv > csv
SELECT * FROM lineitem;
-- json > json
SELECT * FROM lineitem;
