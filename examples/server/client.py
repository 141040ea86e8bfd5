"""Prints the orders of each year. Usage: GLINT_PASSWORD=... python client.py [PORT]"""
import os
import sys

from pyhive import hive

port = int(sys.argv[1]) if len(sys.argv) > 1 else 10000
with hive.connect("127.0.0.1", port, database="shop", auth="CUSTOM", username="me", password=os.environ["GLINT_PASSWORD"]) as connection:
    cursor = connection.cursor()
    cursor.execute("""
        SELECT c.theyear, count(DISTINCT a.ordernumber), sum(b.amount)
        FROM tbStock a JOIN tbStockDetail b ON a.ordernumber = b.ordernumber JOIN tbDate c ON a.dateID = c.dateID
        GROUP BY c.theyear ORDER BY c.theyear""")
    for row in cursor.fetchall():
        print(*row, sep="\t")
