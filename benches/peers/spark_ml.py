"""Times `regretless.spark.Classifier` beside Spark ML's encoders and `LogisticRegression`, on one cached frame.

Install the package with its `spark` extra, built for release, and run this file. It needs Java.
"""

import argparse
import os
import statistics
import sys
import time
from typing import Any

import pyarrow as pa
from pyspark.ml import Pipeline
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import OneHotEncoder, StringIndexer, VectorAssembler
from pyspark.ml.functions import vector_to_array
from pyspark.sql import DataFrame, SparkSession, functions
from python_package import LEVELS, NUMBERS, sales

import regretless.spark


def local_session(cores: int) -> SparkSession:
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings: dict[str, Any] = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "3g",
        "spark.sql.shuffle.partitions": cores,
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
    }
    session = SparkSession.builder.master(f"local[{cores}]").config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("ERROR")
    return session


def cached_sales(session: SparkSession, rows: int, seed: int, partitions: int) -> DataFrame:
    columns, labels = sales(rows, seed)
    table = pa.Table.from_pandas(columns.assign(label=labels.astype(float)))
    frame = session.createDataFrame(table).repartition(partitions).localCheckpoint().cache()
    frame.count()
    return frame


def spark_ml() -> Pipeline:
    indexed, encoded = ([f"{name}_{stage}" for name in LEVELS] for stage in ("index", "vector"))
    stages: list[Any] = [
        StringIndexer(inputCols=list(LEVELS), outputCols=indexed, handleInvalid="keep"),
        OneHotEncoder(inputCols=indexed, outputCols=encoded),
        VectorAssembler(inputCols=NUMBERS + encoded, outputCol="features"),
        LogisticRegression(),
    ]
    return Pipeline(stages=stages)


def log_loss(model: Any, frame: DataFrame) -> float:
    chance = vector_to_array(functions.col("probability"))[functions.col("label").cast("int")]
    return float(model.transform(frame).agg(functions.mean(-functions.log(chance))).first()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--partitions", type=int, default=12)
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    session = local_session(given.cores)
    frame, new = cached_sales(session, given.rows, 1, given.partitions), cached_sales(session, 50_000, 2, given.cores)
    estimators: dict[str, Any] = {"regretless": regretless.spark.Classifier(), "Spark ML": spark_ml()}
    times: dict[str, list[float]] = {name: [] for name in estimators}
    models = {}
    # They take turns, so that both meet the same load. The first run of each also warms up the JVM.
    for _ in range(given.runs):
        for name, estimator in estimators.items():
            start = time.perf_counter()
            models[name] = estimator.fit(frame)
            times[name].append(time.perf_counter() - start)
    print(f"fit on {given.rows:,} rows in {given.partitions} partitions, on {given.cores} cores")
    losses = {name: log_loss(model, new) for name, model in models.items()}
    for name, taken in times.items():
        print(f"  {name:12}{', '.join(f'{it:.1f}' for it in taken)} s, held-out loss {losses[name]:.4f}")
    ours, theirs = map(statistics.median, times.values())
    print(f"  {theirs / ours:.1f} times as fast, at {losses['regretless'] / losses['Spark ML']:.4f} of its loss")
    session.stop()


if __name__ == "__main__":
    main()
