"""Writes the files beside this script with pyarrow: types and metadata that Glint's own files do not have."""
import json
import os
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

os.chdir(os.path.dirname(os.path.abspath(__file__)))


def write_arrow(name, table):
    with pa.ipc.new_file(name + ".arrow", table.schema) as writer:
        writer.write_table(table)


def both(name, table):
    pq.write_table(table, name + ".parquet", compression="zstd")
    write_arrow(name, table)


both("units", pa.table({
    "ns": pa.array([-1, None], pa.timestamp("ns", "UTC")),
    "local": pa.array([1_000_000_001, None], pa.timestamp("ns")),
    "ms": pa.array([1500, None], pa.timestamp("ms", "UTC")),
    "clock": pa.array([45_296_500, None], pa.time32("ms")),
    "fine": pa.array([1, None], pa.time64("ns")),
    "seconds": pa.array([90, None], pa.duration("s")),
    "laps": pa.array([[("a", 2000)], None], pa.map_(pa.string(), pa.duration("ns"))),
    "big": pa.array([Decimal("-10.25"), None], pa.decimal256(76, 38)),
    "d32": pa.array([Decimal("-1.25"), None], pa.decimal32(5, 2)),
    "d64": pa.array([[Decimal("123456789012.5")], None], pa.list_(pa.decimal64(15, 1))),
}))
both("inexact", pa.table({
    "id": [7],
    "took": pa.array([1001], pa.duration("ns")),
    "big": pa.array([Decimal("0." + "3" * 38)], pa.decimal256(76, 38)),
}))
write_arrow("union", pa.table({
    "u": pa.UnionArray.from_dense(pa.array([0], pa.int8()), pa.array([0], pa.int32()), [pa.array([1]), pa.array(["a"])]),
    "id": [7],
}))

noted = pa.schema([
    pa.field("id", pa.int64(), nullable=False, metadata={"PARQUET:field_id": "7"}),
    pa.field("at", pa.timestamp("ns", "Europe/Oslo")),
    pa.field("ms", pa.timestamp("ms")),
    pa.field("price", pa.decimal128(5, 2)),
    pa.field("tags", pa.list_(pa.field("element", pa.string(), nullable=False))),
], metadata={"owner": "billing"})
both("noted", pa.table([[1], [1001], [1500], [Decimal("-1.25")], [["a"]]], schema=noted))

# Spark wrote (wait, id, months). A later tool moved id first and made months a bigint, and kept Spark's note.
fields = [{"name": name, "type": type, "nullable": True, "metadata": {}}
          for name, type in [("wait", "interval day"), ("id", "long"), ("months", "interval month")]]
note = {"org.apache.spark.sql.parquet.row.metadata": json.dumps({"type": "struct", "fields": fields})}
pq.write_table(pa.table({"id": [42], "wait": [86_400_000_000], "months": [3]}, metadata=note), "reordered.parquet")
