"""Times the Python package beside River and scikit-learn. Install it, built for release, and run this file."""

import resource
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from river import linear_model, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import regretless

NUMBERS = [f"x{at}" for at in range(20)]
LEVELS = {"town": 10, "shop": 100, "item": 1000}


def sales(rows: int, seed: int) -> tuple[Any, Any]:
    """Correlated numbers of many sizes and columns of text, with labels from one logistic model."""
    truth, random = np.random.default_rng(0), np.random.default_rng(seed)
    columns, margin, common = {}, random.logistic(size=rows), random.normal(size=rows)
    for name in NUMBERS:
        values = random.normal(size=rows) + common
        margin += truth.normal(0, 0.3) * values
        columns[name] = values * truth.lognormal(0, 2)
    for name, count in LEVELS.items():
        codes = random.integers(count, size=rows)
        margin += truth.normal(0, 0.5, count)[codes]
        columns[name] = pd.Series([f"{name}{at}" for at in range(count)]).take(codes).array
    return pd.DataFrame(columns, copy=False), margin > 0


def seconds(job: Callable[[], object]) -> float:
    """The least processor time of three runs."""

    def once() -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(3))


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def time_fit(rows: int) -> None:
    (frame, labels), (new, outcomes) = sales(rows, seed=1), sales(50_000, seed=2)
    encoder = make_column_transformer((StandardScaler(), NUMBERS), (OneHotEncoder(), list(LEVELS)))
    print(f"fit on {rows:,} rows, {frame.memory_usage(deep=True).sum() / 1e6:.0f} MB")
    # Ours goes first, because the peak of memory never falls.
    models = {"regretless": regretless.Classifier(), "scikit-learn": make_pipeline(encoder, LogisticRegression())}
    for name, model in models.items():
        before = peak_megabytes()
        taken = seconds(lambda model=model: model.fit(frame, labels))  # type: ignore[misc]
        growth, loss = peak_megabytes() - before, log_loss(outcomes, model.predict_proba(new))
        print(f"  {name:14}{taken:6.2f} s, peak memory +{growth:.0f} MB, held-out loss {loss:.4f}")


def time_learn_one(rows: int) -> None:
    frame, labels = sales(rows, seed=1)
    stream = list(zip(frame[NUMBERS].to_dict("records"), labels.tolist(), strict=True))

    def learn(model: Any) -> None:
        for x, y in stream:
            model.learn_one(x, y)

    ours = seconds(lambda: learn(regretless.Classifier()))
    theirs = seconds(lambda: learn(preprocessing.StandardScaler() | linear_model.LogisticRegression()))
    print(f"learn_one on 20 numbers: {1e6 * ours / rows:.1f} µs, River {1e6 * theirs / rows:.1f} µs")


if __name__ == "__main__":
    time_fit(500_000)
    time_learn_one(50_000)
