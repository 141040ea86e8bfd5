"""Times queries in Polars. Reads a suite, then one query a line, all as JSON, and replies to each.

It runs as one script with polars_tpch.py, which defines TPCH.
"""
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


def run(suite, tables, query, engine):
    start = time.perf_counter_ns()
    if suite["Storage"] == "reopened":
        tables = open_tables(suite)
    frame = TPCH[query["Name"]](tables) if suite["Name"] == "tpch" else pl.SQLContext(tables).execute(query["SQL"])
    if query["Format"]:
        SINKS[query["Format"]](frame, f"{suite['Scratch']}/polars.{query['Format']}")
        return time.perf_counter_ns() - start
    result = frame.collect(engine=engine)
    elapsed = time.perf_counter_ns() - start
    del result  # Freeing it is not timed.
    return elapsed


def run_on_faster_engine(suite, tables, query, chosen):
    """Tries each of the suite's engines on a query's first run, and keeps to the fastest."""
    times = {engine: run(suite, tables, query, engine) for engine in chosen.get(query["Name"], suite["Engines"])}
    chosen[query["Name"]] = [min(times, key=times.get)]
    return min(times.values())


def main():
    suite = json.loads(sys.stdin.readline())
    tables = None if suite["Storage"] == "reopened" else open_tables(suite)
    chosen = {}
    print("{}", flush=True)
    for line in sys.stdin:
        try:
            reply = {"Elapsed": run_on_faster_engine(suite, tables, json.loads(line), chosen)}
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            reply = {"Error": str(error).splitlines()[0]}
        print(json.dumps(reply), flush=True)


main()
