"""Prints the first record of FOLDER/ours.avro as fastavro reads it, and writes all its records again with each codec.

usage: peer.py FOLDER CODEC...
"""
import sys

import fastavro

folder, *codecs = sys.argv[1:]
with open(folder + "/ours.avro", "rb") as file:
    reader = fastavro.reader(file)
    records = list(reader)
print("|".join(str(value) for value in records[0].values()))
for codec in codecs:
    with open(f"{folder}/{codec}.avro", "wb") as file:
        fastavro.writer(file, reader.writer_schema, records, codec=codec)
