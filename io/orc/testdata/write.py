"""Writes this folder's ORC files with Spark: .ci/with-spark python io/orc/testdata/write.py

Each line of columns.sql is a column of the rows 0 to 2999. The tests compute the same rows, and compare.
"""
import pathlib
import shutil
import tempfile

from pyspark.sql import SparkSession

here = pathlib.Path(__file__).parent
spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()


def use_zone(name):
    """ORC's writer takes its zone from the JVM."""
    zones = spark._jvm.java.util.TimeZone
    zones.setDefault(zones.getTimeZone(name))
    spark.conf.set("spark.sql.session.timeZone", name)


def write(name, rows, options):
    with tempfile.TemporaryDirectory() as folder:
        rows.coalesce(1).write.mode("overwrite").options(**options).orc(folder)
        shutil.copy(next(pathlib.Path(folder).glob("part-*")), here / f"{name}.orc")


use_zone("UTC")
rows = spark.range(3000).selectExpr(*(here / "columns.sql").read_text().splitlines())
small = {"orc.row.index.stride": 1000, "orc.compress.size": 1024, "orc.buffer.size.enforce": "true"}
write("all-snappy", rows, {**small, "compression": "snappy", "orc.stripe.row.count": 2000, "orc.rows.between.memory.checks": 1})
write("all-0.11", rows, {**small, "compression": "none", "orc.write.format": "0.11"})
write("all-unindexed", rows, {"compression": "zlib", "orc.row.index.stride": 0, "orc.create.index": "false", "orc.dictionary.key.threshold": 0})
for codec in ["lzo", "lz4", "zstd"]:
    write(f"text-{codec}", rows.select("id", "text"), {"compression": codec})
write("numbered", rows.limit(3).selectExpr("id AS _col0", "text AS _col1"), {})

use_zone("America/Los_Angeles")
times = ["0900-03-04 05:06:07", "1850-01-01 00:00:00", "1969-12-31 15:00:00.25", "2024-01-01 12:00:00", "2024-07-01 12:00:00",
         "2024-11-03 01:30:00-07:00", "2024-11-03 01:30:00-08:00"]
write("los-angeles", spark.sql("SELECT explode(array(" + ", ".join(f"TIMESTAMP'{t}'" for t in times) + ")) AS at"), {})
