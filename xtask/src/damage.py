"""Prints a table of held-out loss after damage to the training rows, over the clean loss.

Arguments: the program, a folder, and FILE=COLUMN for each label that is not in the last column.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

KINDS = ["Value", "Label", "Blanks", "Constants", "`--l1`", "`--l2`"]
MOST_CLASSES = 30
WILD = 9999


@dataclass(frozen=True)
class Rows:
    """A table, or a sparse matrix, with its labels."""

    features: pd.DataFrame | sparse.csr_array
    labels: np.ndarray

    def take(self, positions: np.ndarray) -> "Rows":
        features = self.features
        part = features.iloc[positions] if isinstance(features, pd.DataFrame) else features[positions]
        return Rows(part, self.labels[positions])

    def numbers(self) -> dict[str, tuple[float, float]]:
        """The mean and the standard deviation of each numeric feature, by the model's name for it."""
        if isinstance(self.features, pd.DataFrame):
            columns = self.features.select_dtypes("number").items()
            return {name: (column.mean(), column.std()) for name, column in columns}
        means = self.features.mean(axis=0)
        deviations = np.sqrt(np.abs(self.features.power(2).mean(axis=0) - means**2))
        return {str(index): pair for index, pair in enumerate(zip(means, deviations, strict=True))}

    def with_cells(self, rows: list[int], name: str, value: float) -> "Rows":
        if isinstance(self.features, pd.DataFrame):
            table = self.features.astype({name: float})
            table.iloc[rows, table.columns.get_loc(name)] = value
            return replace(self, features=table)
        matrix = self.features.tolil()
        matrix[rows, int(name)] = value
        return replace(self, features=sparse.csr_array(matrix))

    def with_label(self, row: int, value: float) -> "Rows":
        return replace(self, labels=np.where(np.arange(len(self.labels)) == row, value, self.labels))

    def with_constants(self, count: int) -> "Rows":
        ones = np.ones((len(self.labels), count))
        if isinstance(self.features, pd.DataFrame):
            padding = pd.DataFrame(ones, index=self.features.index).add_prefix("constant ")
            return replace(self, features=pd.concat([padding, self.features], axis=1))
        return replace(self, features=sparse.csr_array(sparse.hstack([ones, self.features])))

    def write(self, stem: Path) -> Path:
        if isinstance(self.features, pd.DataFrame):
            self.features.assign(**{"the label": self.labels}).to_csv(stem.with_suffix(".csv"), index=False)
            return stem.with_suffix(".csv")
        matrix = sparse.csr_matrix(self.features)
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        dump_svmlight_file(matrix, self.labels, str(stem))
        return stem


def read(path: Path, label: str | None) -> Rows:
    if path.suffix != ".csv":
        matrix, labels = load_svmlight_file(path)
        return Rows(sparse.csr_array(matrix), labels)
    table = pd.read_csv(path)
    if pd.to_numeric(table.columns, errors="coerce").notna().any():
        raise ValueError("it has no header")
    labels = table.pop(label or table.columns[-1]).to_numpy(float)
    return Rows(table, labels)


class Trial:
    """Runs on four fifths of the shuffled rows, each scored on the last fifth."""

    def __init__(self, program: str, folder: Path, rows: Rows) -> None:
        self.program, self.folder, self.model = program, folder, folder / "model"
        order = np.random.default_rng(0).permutation(len(rows.labels))
        self.train, self.test = map(rows.take, np.split(order, [len(order) * 4 // 5]))
        classes = len(np.unique(rows.labels))
        self.loss = "logistic" if classes == 2 else "softmax" if classes <= MOST_CLASSES else "squared"

    def run(self, *arguments: str | Path) -> dict:
        result = subprocess.run([self.program, "--json", *arguments], capture_output=True, check=True)
        return json.loads(result.stdout)

    def held_out(self, train: Rows, *options: str, test: Rows | None = None) -> float:
        how = ("--loss", self.loss, "--save", self.model)
        self.run("fit", train.write(self.folder / "train"), "--plain", *how, *options)
        return self.run("predict", self.model, (test or self.test).write(self.folder / "test"), "--score")["loss"]

    def strongest(self) -> str:
        """The numeric feature that moves the last model's margins most."""
        model, numbers = self.run("inspect", self.model), self.train.numbers()
        weights = [part["weights"] for part in model.get("classes", [model])]
        return max(numbers, key=lambda name: numbers[name][1] * sum(abs(it.get(name, 0)) for it in weights))

    def damaged(self) -> Iterator[list[float]]:
        """For each of the kinds, its losses. The last model must be the clean one."""
        train, count, numbers = self.train, len(self.train.labels), self.train.numbers()
        places, name = [0, count // 2, count - 1], self.strongest()
        wild = WILD * max(1, abs(numbers[name][0]) + numbers[name][1])
        yield [self.held_out(train.with_cells([row], name, wild)) for row in places]

        wild = WILD * np.abs(train.labels).max()
        yield [self.held_out(train.with_label(row, wild)) for row in places if self.loss == "squared"]

        far = max(numbers, key=lambda it: abs(numbers[it][0]) / (numbers[it][1] or np.inf))
        blanks = list(range(0, count, 100))
        is_table = isinstance(train.features, pd.DataFrame)
        yield [self.held_out(train.with_cells(blanks, far, np.nan))] if is_table else []

        yield [self.held_out(train.with_constants(300), test=self.test.with_constants(300))]
        yield [self.held_out(train, "--l1", "1e-7")]
        yield [self.held_out(train, "--l2", "1e-7")]


def main(program: str, folder: str, *named: str) -> None:
    labels = dict(pair.split("=", 1) for pair in named)
    print("| File | Loss | Clean |", " | ".join(KINDS), "|\n|" + " --- |" * (3 + len(KINDS)))
    every, skipped = [], []
    for path in sorted(it for it in Path(folder).iterdir() if it.is_file()):
        try:
            rows = read(path, labels.get(path.name))
        except ValueError as error:
            skipped.append(f"Skipped `{path.name}`: {str(error)[:60]}")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            trial = Trial(program, Path(scratch), rows)
            clean = trial.held_out(trial.train)
            ratios = [[loss / clean for loss in losses] for losses in trial.damaged()]
        every += [ratio for kind in ratios for ratio in kind]
        cells = " | ".join(f"{max(kind):.3f}" if kind else "" for kind in ratios)
        print(f"| `{path.name}` | {trial.loss} | {clean:.4g} | {cells} |", flush=True)
    near = sum(ratio <= 1.01 for ratio in every)
    print(f"\nOf {len(every)} runs, {near} are within 1%. The median is {np.median(every):.4f}", end="")
    print(f", and the worst {max(every):.3f}.", *skipped, sep="\n")


main(*sys.argv[1:])
