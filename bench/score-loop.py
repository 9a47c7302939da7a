"""The bootstrap as one would write it with scikit-learn. Labels are made integers first, which is its fastest case."""

import csv
import json
import sys
import time

import numpy
from sklearn.metrics import cohen_kappa_score, f1_score

with open(sys.argv[1], newline="") as file:
    head, *rows = csv.reader(file)
cells = numpy.array(rows)[:, 1:]
gold, *arms = numpy.unique(cells, return_inverse=True)[1].reshape(cells.shape).T.copy()


def scores(truth, said):
    f1 = {f"{average}_f1": f1_score(truth, said, average=average) for average in ["micro", "macro", "weighted"]}
    return {**f1, "kappa": cohen_kappa_score(truth, said)}


observed = [[name, metric, value] for name, arm in zip(head[2:], arms) for metric, value in scores(gold, arm).items()]
random = numpy.random.default_rng(42)
start = time.perf_counter()
for _ in range(int(sys.argv[2])):
    drawn = random.integers(len(gold), size=len(gold))
    for arm in arms:
        scores(gold[drawn], arm[drawn])
print(json.dumps({"seconds": time.perf_counter() - start, "scores": observed}))
