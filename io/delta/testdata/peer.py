"""Evaluates each line of its input with delta-rs on the table in argv[1], and prints the value on a line."""
import sys

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake
from deltalake.exceptions import CommitFailedError

path = sys.argv[1]


def rows(pairs):
    return pa.table({"id": pa.array([i for i, _ in pairs], pa.int64()), "n": pa.array([n for _, n in pairs], pa.int64()),
                     "p": pa.array([("q" if i < 100 else "a é+/") + str(i % 3) for i, _ in pairs], pa.string())})


def append(pairs):
    write_deltalake(path, rows(pairs), mode="append")


def upsert(pairs):
    merge = DeltaTable(path).merge(rows(pairs), "t.id = s.id", source_alias="s", target_alias="t")
    merge.when_matched_update_all().when_not_matched_insert_all().execute()


def increment(where):
    DeltaTable(path).update({"n": "n + 1"}, predicate=where)


def query(text):
    result = pa.table(QueryBuilder().register("t", DeltaTable(path)).execute(text).read_all())
    return "|".join(" ".join(str(cell) for cell in row.values()) for row in result.to_pylist())


print("ready", flush=True)
for line in sys.stdin:
    while True:
        try:
            value = eval(line)
            break
        except CommitFailedError:
            pass
    print(value if isinstance(value, str) else "", flush=True)
