"""Trains scikit-learn's SGDClassifier for one epoch, and prints the seconds it took and its loss.

Arguments: the files of a compressed sparse matrix's row starts, indices and values, and of labels.
"""

import sys
import time

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import SGDClassifier

starts, indices, values, labels = map(np.fromfile, sys.argv[1:], ["<i4", "<i4", "<f8", "<f8"])
rows = csr_matrix((values, indices, starts))
model = SGDClassifier(loss="log_loss", max_iter=1, tol=None, shuffle=False)
start = time.perf_counter()
model.fit(rows, labels)
seconds = time.perf_counter() - start
print(seconds, np.logaddexp(0, -labels * model.decision_function(rows)).mean())
