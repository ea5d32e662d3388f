"""Prints the median seconds of five that polars takes to read a CSV or Parquet file."""

import statistics
import sys
import timeit

import polars as pl

path = sys.argv[1]
read = pl.read_parquet if path.endswith(".parquet") else pl.read_csv
print(statistics.median(timeit.repeat(lambda: read(path), number=1, repeat=5)))
