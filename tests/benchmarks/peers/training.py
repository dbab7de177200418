"""Times one fit of each learner beside scikit-learn and LightGBM, on the same rows.

Usage: training.py [--scale FACTOR] [--repeats N] [linear] [rbf] [boost]

A fit's time runs from the table in memory to the model, and is the best of the repeats. Peak
memory is that of the whole process, which for rankbound also holds the file and certifies.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[3]
RANKBOUND = Path(os.environ.get("RANKBOUND_BUILD", ROOT / "build")) / "rankbound"
DEPTH, ROUNDS = 6, 100
# Name: the data, rankbound's flags, the peer, and the most that our time may be of the peer's.
CASES = {
    "linear": ("synthetic", "--kernel linear --regularization 1e-4", "LogisticRegression", 2),
    "rbf": ("shuttle", "--kernel rbf --regularization 1e-6", "SVC", 1),
    "boost": ("synthetic", f"--depth {DEPTH} --rounds {ROUNDS} --feature-share 1", "LightGBM", 2),
}


def synthetic(rows, seed):
    """50 correlated features and a label, about 10% positive, that is not linear in them."""
    random = np.random.default_rng(seed)
    table = random.standard_normal((rows, 51), dtype=np.float32)
    for column in range(1, 50):
        table[:, column] = 0.5 * table[:, column - 1] + 0.75**0.5 * table[:, column]
    weights = np.random.default_rng(0).standard_normal(50).astype(np.float32) / 5
    logit = table[:, :50] @ weights + 0.7 * table[:, 0] * table[:, 9] - 3
    table[:, 50] = random.random(rows) < 1 / (1 + np.exp(-logit))
    return table


def write_data(name, scale, directory):
    """Saves training and hold-out tables, the label last."""
    if name == "synthetic":
        parts = synthetic(int(1e6 * scale), 1), synthetic(200_000, 2)
    else:
        with open(ROOT / "tests" / "data" / "uci" / "shuttle.csv") as file:
            rows = [[*row[:-1], row[-1] == "High"] for row in list(csv.reader(file))[1:]]
        random = np.random.default_rng(1)
        table = random.permutation(np.array([[float(cell) for cell in row] for row in rows]))
        training, holdout = np.split(table, [len(table) * 7 // 10])
        if scale != 1:
            # More rows than the file has are drawn again, and moved by up to half a unit.
            training = training[random.integers(len(training), size=int(len(training) * scale))]
            training[:, :-1] += random.random(training[:, :-1].shape) - 0.5
        parts = training, holdout
    for part, file_name in zip(parts, ("training.npy", "holdout.npy")):
        np.save(directory / file_name, part)


def fit_peer(peer, directory):
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    if peer == "LightGBM":
        from lightgbm import LGBMClassifier

        shape = {"max_depth": DEPTH, "num_leaves": 2**DEPTH, "n_estimators": ROUNDS}
        model = LGBMClassifier(**shape, n_jobs=len(os.sched_getaffinity(0)), verbose=-1)
    else:
        model = make_pipeline(StandardScaler(), SVC(C=3)) if peer == "SVC" else LogisticRegression()
    training, holdout = np.load(directory / "training.npy"), np.load(directory / "holdout.npy")
    x, y = np.ascontiguousarray(training[:, :-1]), training[:, -1].copy()
    del training
    start = time.perf_counter()
    model.fit(x, y)
    seconds = time.perf_counter() - start
    if peer == "LightGBM":
        scores = model.predict(holdout[:, :-1], raw_score=True)
    else:
        scores = model.decision_function(holdout[:, :-1])
    auc = roc_auc_score(holdout[:, -1], scores)
    print(json.dumps({"fit": {"seconds": seconds}, "certificate": {"holdout_auc": auc}}))


def measure(command, repeats):
    """The best fit time, the hold-out AUC and the peak memory in MB."""
    results = []
    for _ in range(repeats):
        process = subprocess.Popen(command, stdout=subprocess.PIPE)
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{command[0]} failed")
        run = json.loads(output)
        auc = run["certificate"]["holdout_auc"]
        results.append((run["fit"]["seconds"], auc, usage.ru_maxrss / 1024))
    return min(results)


def compare(case, scale, repeats, directory):
    data, flags, peer, target = CASES[case]
    # Another process writes the data, since a child's peak memory starts from its parent's.
    again = [sys.executable, __file__, "--directory", directory]
    subprocess.run([*again, "--write", data, "--scale", str(scale)], check=True)
    rows, columns = np.load(directory / "training.npy", mmap_mode="r").shape
    files = [directory / "training.npy", "--holdout-file", directory / "holdout.npy"]
    options = ["--label", str(columns), *flags.split(), "--json"]
    ours = measure([RANKBOUND, "train", *files, *options], repeats)
    theirs = measure([*again, "--peer", peer], repeats)
    print(f"{case}: {rows:,} rows by {columns - 1} ({flags})")
    for name, (seconds, auc, megabytes) in (("rankbound", ours), (peer, theirs)):
        print(f"  {name:<20}{seconds:8.2f} s{megabytes:8.0f} MB   hold-out AUC {auc:.5f}")
    print(f"  time ratio {ours[0] / theirs[0]:.2f} (target: at most {target}),", end=" ")
    print(f"AUC difference {ours[1] - theirs[1]:+.5f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--repeats", type=int, default=2)
    for internal in ("--peer", "--write", "--directory"):
        parser.add_argument(internal, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        return fit_peer(arguments.peer, Path(arguments.directory))
    if arguments.write:
        return write_data(arguments.write, arguments.scale, Path(arguments.directory))
    with tempfile.TemporaryDirectory() as directory:
        for case in arguments.cases:
            compare(case, arguments.scale, arguments.repeats, Path(directory))


if __name__ == "__main__":
    main()
