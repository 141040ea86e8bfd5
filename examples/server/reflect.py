"""Reflects a table with SQLAlchemy, and queries it. Usage: GLINT_PASSWORD=... python reflect.py [PORT]"""
import os
import sys

import sqlalchemy as sa

port = int(sys.argv[1]) if len(sys.argv) > 1 else 10000
url = sa.URL.create("hive", "me", os.environ["GLINT_PASSWORD"], "127.0.0.1", port, "shop", {"auth": "CUSTOM"})
engine = sa.create_engine(url)

lines = sa.Table("tbStockDetail", sa.MetaData(), autoload_with=engine)
for column in lines.columns:
    print(column.name, type(column.type).__name__, sep="\t")
with engine.connect() as connection:
    print(connection.scalar(sa.select(sa.func.count()).where(lines.c.qty > 0)))
