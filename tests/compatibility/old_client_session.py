"""A user's script for the Python package of the last release. It prints its results as JSON.

usage: old_client_session.py ADDRESS TABLE
"""

import json
import sys

import numpy as np

import rankbound

address, table = sys.argv[1:]
server = rankbound.Connection(address)
rows = np.genfromtxt(table, delimiter=",", skip_header=1, usecols=(2, 4, 34), dtype=str)
first, second, labels = rows[:, 0].astype(float), rows[:, 1].astype(float), rows[:, 2] == '"good"'

evaluation = rankbound.evaluate(labels, first, server=server)
comparison = rankbound.compare(labels, {"V3": first, "V5": second}, server=server)

model = rankbound.train(
    table, "Class", positive="good", learner="svm", kernel="linear", seed=1, server=server
)
model.save("model.json")
scores = rankbound.load_model("model.json", server=server).predict(table)

monitor = rankbound.create_monitor("old-client", floor=0.6, server=server)
pushed = monitor.push(labels, first)

try:
    rankbound.evaluate([0, 1], [0.5, float("nan")], server=server)
    refusal = None
except rankbound.InvalidArgumentError as error:
    refusal = error.code

results = {
    "package": rankbound.__file__,
    "evaluation": [evaluation.auc, evaluation.guaranteed.lower, evaluation.delong.upper],
    "difference": comparison.difference,
    "bound": model.certificate.auc_lower_bound,
    "scores": scores.tolist(),
    "accepted": pushed.accepted_count,
    "refusal": refusal,
}
print(json.dumps(results))
