"""Times queries in Polars. Reads a suite, then one query a line, all as JSON, and replies to each."""
import json
import sys
import time

import polars as pl

SCANNERS = {"parquet": pl.scan_parquet, "jsonl": pl.scan_ndjson, "csv": pl.scan_csv}
SINKS = {
    "parquet": lambda frame, path: frame.sink_parquet(path, compression="snappy"),
    "csv": pl.LazyFrame.sink_csv,
    "json": pl.LazyFrame.sink_ndjson,
}


def open_tables(suite):
    tables = {name: SCANNERS[path.rsplit(".", 1)[1]](path) for name, path in suite["Tables"].items()}
    if suite["Storage"] == "cached":
        for name, table in tables.items():
            categorical = set(suite["Categorical"] or []) & set(table.collect_schema())
            tables[name] = table.cast(dict.fromkeys(categorical, pl.Categorical)).collect().lazy()
    return tables


def run(suite, tables, query):
    start = time.perf_counter_ns()
    frame = pl.SQLContext(open_tables(suite) if suite["Storage"] == "reopened" else tables).execute(query["SQL"])
    if query["Format"]:
        SINKS[query["Format"]](frame, f"{suite['Scratch']}/polars.{query['Format']}")
        return time.perf_counter_ns() - start
    result = frame.collect()
    elapsed = time.perf_counter_ns() - start
    del result  # Freeing it is not timed.
    return elapsed


def main():
    suite = json.loads(sys.stdin.readline())
    tables = open_tables(suite)
    print("{}", flush=True)
    for line in sys.stdin:
        try:
            reply = {"Elapsed": run(suite, tables, json.loads(line))}
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            reply = {"Error": str(error).splitlines()[0]}
        print(json.dumps(reply), flush=True)


main()
