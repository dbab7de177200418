"""Certificates on the UCI data, averaged over seeds 1 to 5. Arguments replace the list of runs."""

import sys
import time

import numpy as np
from learning_tools import ROOT, rankbound

LABELS = {
    "spambase": ("type", "spam"),
    "breast_cancer": ("Class", "malignant"),
    "ionosphere": ("Class", "good"),
    "satellite": ("classes", "damp grey soil"),
    "shuttle": ("Class", "High"),
}
ALL_ROWS = "--holdout 0 --kernel linear"
RUNS = ["--learner auto", "--learner svm", ALL_ROWS, f"{ALL_ROWS} --minimize-bound false"]


def certify(name, flags, seed):
    path = ROOT / "tests" / "data" / "uci" / f"{name}.csv"
    label = ("--label", LABELS[name][0], "--positive", LABELS[name][1])
    start = time.perf_counter()
    run = rankbound("train", path, *label, *flags.split(), "--seed", seed, "--json")
    certificate = run["certificate"]
    auc = certificate.get("holdout_auc", certificate.get("training_auc"))
    return certificate["auc_lower_bound"], auc, time.perf_counter() - start


def main():
    for flags in [" ".join(sys.argv[1:])] if sys.argv[1:] else RUNS:
        print(f"{flags}\n  {'data':<15}{'certified':>10}{'AUC':>8}{'slowest':>10}")
        for name in LABELS:
            bounds, aucs, seconds = zip(*(certify(name, flags, seed) for seed in range(1, 6)))
            means = f"{np.mean(bounds):10.4f}{np.mean(aucs):8.4f}"
            print(f"  {name:<15}{means}{max(seconds):8.1f} s", flush=True)


if __name__ == "__main__":
    main()
