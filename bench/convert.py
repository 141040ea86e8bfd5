"""Copies a Parquet file to a new folder in another format: convert.py orc|delta|iceberg FILE FOLDER.

A Delta or Iceberg table gets the very same file, so that only its metadata differs.
"""
import shutil
import sys
from pathlib import Path

import pyarrow.parquet

kind, file, folder = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]).resolve()
folder.mkdir(parents=True)
if kind == "orc":
    import pyarrow.orc

    pyarrow.orc.write_table(pyarrow.parquet.read_table(file), folder / "rows.orc", compression="snappy", dictionary_key_size_threshold=0.8)
elif kind == "delta":
    import deltalake

    shutil.copy(file, folder)
    deltalake.convert_to_deltalake(folder)
elif kind == "iceberg":
    from pyiceberg.catalog.memory import InMemoryCatalog

    catalog = InMemoryCatalog("bench", warehouse=folder.as_uri())
    catalog.create_namespace("bench")
    table = catalog.create_table("bench.rows", pyarrow.parquet.read_schema(file), location=folder.as_uri())
    table.add_files([shutil.copy(file, folder)])
else:
    sys.exit(f"unknown format {kind}; choose from orc, delta and iceberg")
