"""One line of progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_LINES = 0.25


@contextmanager
def progress_line(is_wanted: bool) -> Iterator[Callable[[float | None, int, float | None], None] | None]:
    last: float | None = None

    def show(share: float | None, rows: int, loss: float | None) -> None:
        nonlocal last
        if last is None or time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            figure = "" if loss is None else f", loss {loss:<10.4g}"
            print(f"\r{share or 0:4.0%} {rows:,} rows{figure}", end="", file=sys.stderr, flush=True)

    try:
        yield show if is_wanted else None
    finally:
        if last is not None:
            print(file=sys.stderr)
