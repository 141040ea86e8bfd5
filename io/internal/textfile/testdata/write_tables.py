"""Writes tables as CSV, TSV and JSON with one engine's defaults.

usage: write_tables.py ENGINE FOLDER

FOLDER/tables.json lists the tables. Table 3 is written to FOLDER/3.csv and so on.
"""
import datetime
import json
import sys

engine, folder = sys.argv[1:]
PARSERS = {"bigint": int, "double": float, "boolean": lambda text: text == "true", "date": datetime.date.fromisoformat, "string": str}


def with_pandas(columns, path):
    import pandas
    types = {"bigint": "Int64", "double": "float64", "boolean": "boolean", "date": "object", "string": "object"}
    frame = pandas.DataFrame({c["Name"]: pandas.Series(c["Values"], dtype=types[c["Type"]]) for c in columns})
    frame.to_csv(path + ".csv")
    frame.to_csv(path + ".tsv", sep="\t")
    # Its JSON would turn dates into numbers, and round doubles to ten places.
    frame.astype({c["Name"]: "string" for c in columns if c["Type"] == "date"}).to_json(path + ".json", double_precision=15)


def with_polars(columns, path):
    import polars
    types = {"bigint": polars.Int64, "double": polars.Float64, "boolean": polars.Boolean, "date": polars.Date, "string": polars.String}
    frame = polars.DataFrame([polars.Series(c["Name"], c["Values"], types[c["Type"]]) for c in columns])
    frame.write_csv(path + ".csv")
    frame.write_csv(path + ".tsv", separator="\t")
    frame.write_json(path + ".json")


def with_duckdb(columns, path):
    import duckdb
    db = duckdb.connect()
    db.execute("CREATE TABLE t (%s)" % ", ".join('"%s" %s' % (c["Name"].replace('"', '""'), c["Type"]) for c in columns))
    db.executemany("INSERT INTO t VALUES (%s)" % ", ".join("?" * len(columns)), list(zip(*(c["Values"] for c in columns))))
    db.execute(f"COPY t TO '{path}.csv'; COPY t TO '{path}.tsv' (DELIMITER '\t'); COPY t TO '{path}.json'")


def with_spark(columns, path):
    from pyspark.sql import SparkSession, functions
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").config("spark.driver.host", "127.0.0.1")
    spark = builder.config("spark.sql.codegen.wholeStage", "false").getOrCreate()
    rows = [functions.struct(*(functions.lit(c["Values"][i]).cast(c["Type"]).alias(c["Name"]) for c in columns)) for i in range(len(columns[0]["Values"]))]
    frame = spark.range(1).select(functions.inline(functions.array(*rows)))
    frame.write.csv(path + ".csv")
    frame.write.csv(path + ".tsv", sep="\t")
    frame.write.json(path + ".json")


with open(folder + "/tables.json", encoding="utf-8") as file:
    for number, table in enumerate(json.load(file)):
        for column in table:
            column["Values"] = [None if text is None else PARSERS[column["Type"]](text) for text in column["Values"]]
        globals()["with_" + engine](table, f"{folder}/{number}")
