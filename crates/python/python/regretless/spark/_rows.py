"""A DataFrame's rows in a random order that no retry changes, cut into samples and shards.

Each row gets a key that looks random. The rows with the least keys start the model, the next are held out, and the
others are dealt to shards. So it does not matter how the partitions were sorted, or how full they are.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pyspark.sql import Column, DataFrame, functions, types

from ._inputs import Inputs, converted

LABEL, WEIGHT, KEY = "label", "weight", "key"
_KEYS = 1 << 62


@dataclass(frozen=True)
class Census:
    rows: int
    # The rows without a label, which are not among the others.
    unlabelled: int
    # About how many bytes all rows take.
    size: int
    # The labels that occur, if they were asked for.
    classes: list[Any]


@dataclass(frozen=True)
class KeyedRows:
    frame: DataFrame

    def census(self, most_classes: int | None) -> Census:
        """Counts the rows, and their classes unless `most_classes` is None."""
        size = sum(map(_bytes_of, self.frame.schema.fields), functions.lit(0))
        label = functions.col(LABEL)
        group = functions.when(label.isNotNull(), True) if most_classes is None else label
        counted = self.frame.groupBy(group.alias("group")).agg(functions.count("*"), functions.sum(size))
        groups = counted.limit((most_classes or 1) + 2).collect()
        known = [it for it in groups if it[0] is not None]
        if len(known) > (most_classes or 1):
            raise ValueError(f"the label has over {most_classes} classes; check `labelCol`, or use Regressor")
        rows, total = (sum(it[at] for it in known) for at in (1, 2))
        classes = [] if most_classes is None else sorted(it[0] for it in known)
        return Census(rows, sum(it[1] for it in groups) - rows, total, classes)

    def sample(self, share: float) -> Any:
        """That share of the rows, as an Arrow table in the order of their keys."""
        return self._labelled().where(functions.col(KEY) < key_at(share)).toArrow().sort_by(KEY)

    def shards(self, share: float, count: int) -> DataFrame:
        """The rows beyond that share, in `count` partitions, each in the order of its keys."""
        rest = self._labelled().where(functions.col(KEY) >= key_at(share))
        return rest.repartition(count, KEY).sortWithinPartitions(KEY).drop(KEY)

    def _labelled(self) -> DataFrame:
        return self.frame.where(functions.col(LABEL).isNotNull())


def key_at(share: float) -> int:
    return int(min(share, 1.0) * _KEYS)


@contextmanager
def keyed(frame: DataFrame, inputs: Inputs, label: Column, weight: str | None, seed: int) -> Iterator[KeyedRows]:
    """The rows that have any weight. They are cached, so that every job meets the same ones with the same keys."""
    columns = [*inputs.select(frame), label.alias(LABEL)]
    if weight is None:
        rows = frame.select(columns)
    else:
        rows = frame.select(*columns, converted(frame, weight).cast("double").alias(WEIGHT))
        rows = rows.where(~functions.col(WEIGHT).eqNullSafe(0.0))
    # Equal rows need keys of their own, so the place of a row decides. A partition that is computed again may come in
    # another order, so it is sorted first.
    rows = rows.withColumn(KEY, functions.xxhash64(*rows.columns)).sortWithinPartitions(KEY)
    key = functions.xxhash64(functions.lit(seed), KEY, functions.monotonically_increasing_id())
    with cached(rows.withColumn(KEY, functions.shiftrightunsigned(key, 2))) as kept:
        yield KeyedRows(kept)


@contextmanager
def cached(frame: DataFrame) -> Iterator[DataFrame]:
    try:
        yield frame.persist()
    finally:
        frame.unpersist()


def _bytes_of(field: types.StructField) -> Column:
    if isinstance(field.dataType, types.StringType):
        return functions.coalesce(functions.octet_length(field.name), functions.lit(0)).cast("long") + 4
    if isinstance(field.dataType, types.ArrayType):
        return functions.greatest(functions.size(field.name), functions.lit(0)).cast("long") * 8
    return functions.lit(8)
