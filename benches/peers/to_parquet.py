"""Writes a CSV file as Parquet, with the default settings of polars. Arguments: the two paths."""

import sys

import polars as pl

pl.read_csv(sys.argv[1], infer_schema_length=None).write_parquet(sys.argv[2])
