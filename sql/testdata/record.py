"""Writes Apache Spark's answers into test files.

    python record.py [--all] FILE.test...      (needs pyspark 4.1)

Only cases without an answer are run, unless --all is given. README.md describes the files.
"""
import re
import sys
from pathlib import Path

ORDER_KEEPING = {"Project", "GlobalLimit", "LocalLimit", "Offset", "WithCTE"}


class Spark:
    """One session of a local Spark, with the views of tables.sql."""

    def __init__(self):
        from pyspark.sql import SparkSession

        builder = SparkSession.builder.master("local[1]")
        for key, value in [("spark.ui.enabled", "false"), ("spark.driver.host", "127.0.0.1"),
                           ("spark.driver.bindAddress", "127.0.0.1"), ("spark.sql.shuffle.partitions", "1"),
                           ("spark.sql.session.timeZone", "UTC"), ("spark.sql.datetime.java8API.enabled", "true"),
                           ("spark.sql.timeType.enabled", "true")]:
            builder.config(key, value)
        self.session = builder.getOrCreate().newSession()
        self.session.sparkContext.setLogLevel("OFF")
        for statement in Path(__file__).with_name("tables.sql").read_text(encoding="utf-8").split(";\n")[:-1]:
            self.session.sql(statement)

    def ask(self, sql):
        try:
            frame = self.session.sql(sql)
            execution = frame._jdf.queryExecution()
            printed = self.session._jvm.org.apache.spark.sql.execution.HiveResult.hiveResultString(execution.executedPlan())
        except Exception as failure:
            name = re.search(r"\[([A-Z][A-Z_]+)[].]", str(failure))
            return failed(name[1] if name else "")
        node = execution.optimizedPlan()
        while node.nodeName() in ORDER_KEEPING:
            node = node.children().last()
        return answered([field.dataType.simpleString() for field in frame.schema], node.nodeName() == "Sort",
                        [printed.apply(i) for i in range(printed.size())])


def failed(condition):
    return f"---- error {condition}".rstrip()


def answered(types, ordered, rows):
    lines = [line for row in rows for line in row.split("\n")]
    heading = f"---- {', '.join(types)}{' [ordered]' if ordered else ''}".rstrip()
    return "\n".join([heading] + ["|" + line for line in (lines if ordered else sorted(lines))])


def record(path, ask_all, again=False):
    """ask_all turns a list of statements, run in one session, into their answers."""
    blocks = [block.strip("\n") for block in re.split(r"\n{2,}", path.read_bytes().decode()) if block.strip()]
    asked, wanted = [], {}
    for i, block in enumerate(blocks):
        case, has_answer, answer = block.partition("\n----")
        sql = re.sub(r"(?m)^#.*\n?", "", case)
        stale = not has_answer or again and "[differs]" not in answer.split("\n")[0]
        if sql and stale:
            wanted[len(asked)] = i, case
        if sql and (stale or re.match(r"(?i)set|declare|execute|reset|create|drop|use|insert|truncate|with.*insert", sql)):
            asked.append(sql)
    answers = ask_all(asked) if wanted else []
    for n, (i, case) in wanted.items():
        blocks[i] = case + "\n" + answers[n]
    path.write_bytes(("\n\n".join(blocks) + "\n").encode())


if __name__ == "__main__":
    for name in sys.argv[1:]:
        if name != "--all":
            record(Path(name), lambda statements: list(map(Spark().ask, statements)), "--all" in sys.argv)
