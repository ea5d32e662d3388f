"""Projects onto an l1 ball by sorting (Duchi and others, 2008), and prints the seconds it took.

Arguments: the point's file, the radius, and the file for the answer.
"""

import sys
import time

import numpy as np
from numpy.typing import NDArray


def project(point: NDArray[np.float64], radius: float) -> NDArray[np.float64]:
    sizes = np.abs(point)
    descending = np.sort(sizes)[::-1]
    excess = np.cumsum(descending) - radius
    kept = np.count_nonzero(descending * np.arange(1, len(point) + 1) > excess)
    return np.copysign(np.maximum(sizes - excess[kept - 1] / kept, 0), point)


point, radius = np.fromfile(sys.argv[1], "<f8"), float(sys.argv[2])
project(point, radius)  # warms the allocator and the caches
start = time.perf_counter()
projected = project(point, radius)
print(time.perf_counter() - start)
projected.astype("<f8").tofile(sys.argv[3])
