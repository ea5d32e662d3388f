"""Prints Vowpal Wabbit's default loss and its best over a grid of methods and steps, as JSON.

Arguments: the loss, the number of hash bits, and the file.
"""

import json
import math
import sys

from vowpalwabbit import Workspace

STEPS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
METHODS = ["-l", "--sgd -l", "--adaptive -l", "--ftrl --ftrl_alpha", "--coin --ftrl_alpha"]

loss, bits, path = sys.argv[1:]


def mean_loss(options: str) -> float:
    common = ["--quiet", "--loss_function", loss, "-b", bits, "-d", path]
    run = Workspace(arg_list=common + options.split())
    mean = run.get_sum_loss() / run.get_weighted_examples()
    run.finish()
    # Its squared loss is (p - y)^2, without the half.
    return mean / 2 if loss == "squared" else mean


grid = ["", "--ftrl", "--coin"] + [f"{method} {step}" for method in METHODS for step in STEPS]
losses = {options: mean_loss(options) for options in grid}
best = min((options for options in grid if math.isfinite(losses[options])), key=losses.__getitem__)
print(json.dumps({"default": losses[""], "tuned": losses[best], "tuning": best or "default"}))
