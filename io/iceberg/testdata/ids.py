"""Writes ids.orc, whose columns have Iceberg's field ids."""

from datetime import datetime

import pyarrow as pa
from pyarrow import orc


def field(id, name, type):
    return pa.field(name, type, metadata={"iceberg.id": str(id)})


schema = pa.schema([
    field(1, "a", pa.int32()), field(2, "b", pa.string()), field(3, "u", pa.binary()),
    field(4, "wall", pa.timestamp("us")), field(5, "instant", pa.timestamp("us", "UTC")),
    field(6, "p", pa.struct([field(7, "x", pa.int32()), field(8, "y", pa.int32())])),
])
noon = datetime(2024, 1, 1, 12)
rows = [{"a": 1}, {"a": 2, "b": "two", "u": bytes(range(16)), "wall": noon, "instant": noon, "p": {"x": 7, "y": 8}}]
orc.write_table(pa.Table.from_pylist(rows, schema), "ids.orc")
