"""Writes the same two rows of every type with Spark, pyarrow and DuckDB.

Run it in this folder, with pyspark, pyarrow and DuckDB's command in the
variable DUCKDB. TestFilesOfOtherEngines states the values again.
"""
import datetime, decimal, glob, os, shutil, subprocess, tempfile, uuid

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

COMMON = """true b, CAST(-128 AS TINYINT) i8, CAST(-32768 AS SMALLINT) i16, -2147483647 i32, 9223372036854775807 i64,
  CAST(1.5 AS FLOAT) f, CAST(-2.25 AS DOUBLE) d, CAST(-1.23 AS DECIMAL(5,2)) d5, CAST(-1.23 AS DECIMAL(15,2)) d15,
  CAST(-12345678901234567890.12 AS DECIMAL(30,2)) d30, 'naïve, and long' s, DATE '1000-01-01' dt"""


def with_null_row(select):
    return f"SELECT t.* FROM (SELECT 1 k UNION ALL SELECT 2) ks LEFT JOIN (SELECT {select}) t ON k = 1 ORDER BY k"


spark = SparkSession.builder.master("local[1]").config("spark.sql.session.timeZone", "UTC").getOrCreate()
rows = spark.sql(with_null_row(COMMON + """, X'4142' bin, TIMESTAMP '1200-12-31 23:59:59.999999' ts,
  TIMESTAMP_NTZ '1969-12-31 23:59:59.5' ntz, INTERVAL '1-2' YEAR TO MONTH ym, array(INTERVAL '3' DAY) days,
  array(array(1, NULL), array(), NULL) a, map('k', named_struct('x', 1)) m"""))
for name, legacy in (("spark", False), ("spark_legacy", True)):
    spark.conf.set("spark.sql.parquet.writeLegacyFormat", legacy)
    for kind in ("datetime", "int96"):
        spark.conf.set(f"spark.sql.parquet.{kind}RebaseModeInWrite", "LEGACY" if legacy else "CORRECTED")
    with tempfile.TemporaryDirectory() as folder:
        rows.coalesce(1).write.parquet(folder, mode="overwrite", compression="lz4" if legacy else "snappy")
        shutil.copy(glob.glob(folder + "/*.parquet")[0], name + ".parquet")

select = with_null_row(COMMON + """, 'AB'::BLOB bin, TIMESTAMPTZ '1200-12-31 23:59:59.999999+00' ts,
  TIMESTAMP '1969-12-31 23:59:59.5' ntz, INTERVAL 3 DAY + INTERVAL 1 SECOND span, TIME '01:02:03' clock,
  '00112233-4455-6677-8899-aabbccddeeff'::UUID id, [[1, NULL], [], NULL] a, MAP {'k': {'x': 1}} m""")
subprocess.run([os.environ["DUCKDB"], f"COPY ({select}) TO 'duckdb.parquet'"], check=True)

columns = {
    "u8": (255, pa.uint8()), "u16": (65535, pa.uint16()), "u32": (2**32 - 1, pa.uint32()), "u64": (2**64 - 1, pa.uint64()),
    "half": (-(2.0**-24), pa.float16()), "ms": (-1, pa.timestamp("ms", "UTC")), "ns": (-1, pa.timestamp("ns")),
    "clock": (datetime.time(1, 2, 3), pa.time32("ms")), "d5": (decimal.Decimal("-1.23"), pa.decimal128(5, 2)),
    "d50": (decimal.Decimal("-1" + "0" * 40 + ".5"), pa.decimal256(50, 1)), "fixed": (b"AB", pa.binary(2)),
    "id": (uuid.UUID(int=255).bytes, pa.uuid()), "nothing": (None, pa.null()),
}
table = pa.table({name: pa.array([value, None], kind) for name, (value, kind) in columns.items()})
pq.write_table(table, "pyarrow.parquet", data_page_version="2.0", compression="zstd", store_schema=False)
