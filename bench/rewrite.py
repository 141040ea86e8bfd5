"""Writes the Parquet files of a folder again, each with the writer that its name starts with.

pyarrow and Spark write zstd and large row groups. For pandas, pyarrow writes with its defaults, which include Snappy.
"""
import shutil
import sys
from pathlib import Path

import pyarrow.parquet
from pyspark.sql import SparkSession

folder = Path(sys.argv[1])
for file in folder.glob("pyarrow_*.parquet"):
    pyarrow.parquet.write_table(pyarrow.parquet.read_table(file), file, compression="zstd", row_group_size=1 << 21)

for file in folder.glob("pandas_*.parquet"):
    pyarrow.parquet.write_table(pyarrow.parquet.read_table(file), file)

for file in list(folder.glob("spark_*.parquet")):
    spark = (SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
             .config("spark.driver.bindAddress", "127.0.0.1").config("spark.driver.host", "127.0.0.1").getOrCreate())
    parts = folder / file.stem
    spark.read.parquet(str(file)).coalesce(1).write.parquet(str(parts), compression="zstd")
    next(parts.glob("part-*.parquet")).replace(file)
    shutil.rmtree(parts)
