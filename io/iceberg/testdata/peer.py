"""Has pyiceberg write and evolve a table at random, and prints queries with the rows that they must give.

Usage: peer.py FOLDER SEED. Each line is JSON: a query's clauses after the table's name, and its rows as text.
The rows come from a list that the script keeps, and not from pyiceberg's reader.
"""

import json
import operator
import random
import sys
import warnings
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
from pyiceberg import transforms
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.expressions import EqualTo
from pyiceberg.types import DoubleType, LongType

warnings.simplefilter("ignore")
folder, seed = sys.argv[1], int(sys.argv[2])
rng = random.Random(seed)

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
# The model knows each column by the name that it first had.
DRAW = {
    "n": lambda: rng.randint(-30, 30),
    "s": lambda: rng.choice(["", "a", "ab", "abc", "é", "éa", "a b/c", "z" * 40]),
    "d": lambda: date(1970, 1, 1) + timedelta(days=rng.randint(-400, 400)),
    "t": lambda: EPOCH + timedelta(minutes=30 * rng.randint(-60, 60)),
    "m": lambda: Decimal(rng.randint(-300, 300)).scaleb(-2),
    "f": lambda: rng.randint(-8, 8) / 2,
}
TRANSFORMS = {
    "n": [transforms.IdentityTransform(), transforms.BucketTransform(4), transforms.TruncateTransform(7)],
    "s": [transforms.IdentityTransform(), transforms.BucketTransform(3), transforms.TruncateTransform(1)],
    "d": [transforms.YearTransform(), transforms.MonthTransform(), transforms.BucketTransform(2)],
    "t": [transforms.DayTransform(), transforms.HourTransform(), transforms.BucketTransform(5)],
    "m": [transforms.BucketTransform(3), transforms.TruncateTransform(50)],
}
OPERATORS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def by_value(transform, source):
    """Applies pyiceberg's transform of single values. Its transform of arrays needs an extension that conda-forge lacks."""
    result = pa.int32() if not isinstance(transform, transforms.TruncateTransform) else None
    return lambda values: pa.array(map(transform.transform(source), values.to_pylist()), result or values.type)


for kind in {type(transform) for choices in TRANSFORMS.values() for transform in choices} - {transforms.IdentityTransform}:
    kind.pyarrow_transform = by_value

catalog = SqlCatalog("peer", uri="sqlite:///:memory:", warehouse="file://" + folder)
catalog.create_namespace("db")
columns = pa.schema({
    "id": pa.int64(), "n": pa.int32(), "s": pa.string(), "d": pa.date32(), "t": pa.timestamp("us", "UTC"), "m": pa.decimal128(9, 2),
    "f": pa.float32(), "items": pa.list_(pa.struct({"x": pa.int32(), "y": pa.int32()})),
})
table = catalog.create_table("db.t", columns, location="file://" + folder, properties={"format-version": str(1 + seed % 2)})
names = {column: column for column in [*DRAW, "x", "y"]}
rows, partitioned_by, versions = [], {}, []


def append():
    first = max((row["id"] for row in rows), default=0) + 1
    new = [{"id": first + i, "x": i, "y": -i, **{c: draw() if rng.random() < 0.9 else None for c, draw in DRAW.items()}} for i in range(12)]
    stored = [{"id": r["id"], "items": [{names["x"]: r["x"], names["y"]: r["y"]}], **{names[c]: r[c] for c in DRAW}} for r in new]
    table.append(pa.Table.from_pylist(stored, table.schema().as_arrow()))
    rows.extend(new)
    versions.append((table.current_snapshot().snapshot_id, dict(names), [dict(row) for row in rows]))


def delete():
    gone = rng.choice(rows)
    table.delete(EqualTo("id", gone["id"]))
    rows.remove(gone)


def repartition():
    column = rng.choice(list(TRANSFORMS))
    with table.update_spec() as update:
        if column in partitioned_by:
            update.remove_field(partitioned_by.pop(column))
            if table.format_version == 1:  # which keeps the field as void, and pyiceberg then refuses another of that column
                TRANSFORMS[column].clear()
        elif TRANSFORMS[column]:
            partitioned_by[column] = f"p{len(table.specs())}"
            update.add_field(names[column], TRANSFORMS[column].pop(rng.randrange(len(TRANSFORMS[column]))), partitioned_by[column])


def rename():
    column = rng.choice(list(names))
    with table.update_schema() as update:
        update.rename_column(("items", "element", names[column]) if column in "xy" else names[column], names[column] + "_")
    names[column] += "_"


def promote():
    with table.update_schema() as update:
        update.update_column(names["f"], DoubleType())
        update.update_column(("items", "element", names["x"]), LongType())
        if len(TRANSFORMS["n"]) == 3:  # pyiceberg cannot read its own manifests once a partition's source is promoted
            update.update_column(names["n"], LongType())
        update.move_first(names["m"])


def drop_and_add():
    with table.update_schema() as update:
        update.delete_column(names["f"])
    with table.update_schema() as update:
        update.add_column(names["f"], DoubleType())
    for row in rows:
        row["f"] = None


def literal(value):
    keyword = {date: "DATE ", datetime: "TIMESTAMP ", str: ""}.get(type(value))
    return str(value) if keyword is None else f"{keyword}'{value}'"


def text(value):
    if value is None:
        return "-"
    return value.strftime("%Y-%m-%d %H:%M:%S") if isinstance(value, datetime) else str(value)


def ask(clause, names, rows):
    cells = ["id", *(names[c] for c in DRAW), f"items[0].{names['x']}", f"items[0].{names['y']}"]
    select = ", ".join(f"coalesce(string({cell}), '-')" for cell in cells)
    want = [",".join(text(row[c]) for c in ["id", *DRAW, "x", "y"]) for row in rows]
    print(json.dumps({"query": f"SELECT concat_ws(',', {select}) FROM $t {clause} ORDER BY id", "rows": want}))


for _ in range(8):
    repartition()
    append()
    rng.choice([delete, rename, rename, promote, drop_and_add])()

ask("", names, rows)
for snapshot, names_then, rows_then in versions:
    ask(f"VERSION AS OF {snapshot}", names_then, rows_then)
for column, draw in DRAW.items():
    ask(f"WHERE {names[column]} IS NULL", names, [row for row in rows if row[column] is None])
    for symbol, test in list(OPERATORS.items()) * 4:
        value = draw()
        ask(f"WHERE {names[column]} {symbol} {literal(value)}", names, [row for row in rows if row[column] is not None and test(row[column], value)])
