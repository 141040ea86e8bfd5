"""Answers queries with real Spark, on a port of loopback: spark-submit oracle.py PORT

A request is a line of JSON with a Zone, Tables (the SQL of each, by name) and a Query. The reply is an answer of answer.go.
"""
import functools
import json
import re
import socketserver
import sys
import threading

from py4j.protocol import Py4JJavaError
from pyspark.errors.exceptions.captured import CapturedException
from pyspark.sql import SparkSession

# The tables are tiny, so compiling code, adapting plans and moving rows would cost more than they save.
SETTINGS = {
    "spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.log.level": "OFF",
    "spark.sql.datetime.java8API.enabled": "true", "spark.sql.legacy.timeParserPolicy": "CORRECTED",
    "spark.sql.codegen.wholeStage": "false", "spark.sql.codegen.factoryMode": "NO_CODEGEN", "spark.sql.adaptive.enabled": "false",
    "spark.sql.constraintPropagation.enabled": "false", "spark.sql.subexpressionElimination.enabled": "false",
    "spark.sql.lightweightPlanChangeValidation": "false", "spark.sql.artifact.isolation.enabled": "false",
    "spark.sql.shuffle.partitions": "1", "spark.sql.maxSinglePartitionBytes": str(2**63 - 1), "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.broadcast.compress": "false", "spark.shuffle.compress": "false", "spark.buffer.pageSize": "64k",
    # This rule drops the sort under a limit that has moved into a join.
    "spark.sql.optimizer.excludedRules": "org.apache.spark.sql.catalyst.optimizer.EliminateSorts",
}
spark = SparkSession.builder.master("local[1]").config(map=SETTINGS).getOrCreate()
session = spark._jsparkSession
print_rows = spark._jvm.org.apache.spark.sql.execution.HiveResult.hiveResultString
SEPARATOR = "\ue000"


@functools.lru_cache(maxsize=1)
def load(zone, tables):
    spark.conf.set("spark.sql.session.timeZone", zone)
    for key, value in (SETTINGS | {"spark.sql.session.timeZone": zone}).items():
        spark.sparkContext.setLocalProperty(key, value)  # Tasks see no other settings when a plan is run directly.
    for name, sql in tables:
        rows = session.sql(sql)
        # With one partition, most queries need no shuffle.
        session.createDataFrame(rows.collectAsList(), rows.schema()).coalesce(1).createOrReplaceTempView(name)


def answer(request):
    load(request["Zone"], tuple(request["Tables"].items()))
    spark._jvm.org.apache.spark.sql.classic.SparkSession.setActiveSession(session)
    try:
        frame = session.sql(request["Query"])
        rows = print_rows(frame.queryExecution().executedPlan())
        lines = rows.mkString("", SEPARATOR, "").split(SEPARATOR) if rows.nonEmpty() else []
        return {"Types": [field.dataType().catalogString() for field in frame.schema().fields()], "Rows": lines}
    except (CapturedException, Py4JJavaError) as failure:
        text = failure._desc if isinstance(failure, CapturedException) else failure.java_exception.toString()
        name = re.search(r"\[([A-Z][A-Z_]+)[].]", text)
        return {"Condition": name[1] if name else "", "Message": text.strip().split("\n")[0] or "no message"}


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        for line in self.rfile:
            self.wfile.write(json.dumps(answer(json.loads(line))).encode() + b"\n")


if __name__ == "__main__":
    server = socketserver.TCPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.stdin.read()  # It ends with the JVM, however that is stopped.
