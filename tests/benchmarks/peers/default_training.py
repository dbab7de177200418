"""Compares a default `rankbound train` with one fit of its winner, and with two peers.

Usage: default_training.py [--no-peers] [CASE...]

A time is the processor time of a whole process. Each reads the same two CSV files, of which the
second has the 30% of the rows that are held out. The one fit has the winner's settings, so nothing
is tuned. The peers fit their default settings once.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas

ROOT = Path(__file__).resolve().parents[3]
RANKBOUND = Path(os.environ.get("RANKBOUND_BUILD", ROOT / "build")) / "rankbound"
UCI = {
    "breast_cancer": ("Class", "malignant"),
    "ionosphere": ("Class", "good"),
    "spambase": ("type", "spam"),
    "satellite": ("classes", "damp grey soil"),
    "shuttle": ("Class", "High"),
}


def numbers(random, rows, width, interaction=0.0):
    x = random.standard_normal((rows, width)).round(3)
    logit = x[:, :10] @ np.linspace(1, 0.1, 10) + interaction * x[:, 0] * x[:, 1] - 1
    return pandas.DataFrame(x).add_prefix("x"), logit


def categories(random, rows=10_000, levels=3300):
    codes = random.integers(levels, size=(rows, 3))
    logit = sum(random.standard_normal(levels)[codes[:, column]] for column in range(3))
    return (
        pandas.DataFrame({f"c{at}": [f"v{code}" for code in codes[:, at]] for at in range(3)}),
        logit,
    )


SYNTHETIC = {
    "wide": lambda random: numbers(random, 1000, 5000),
    "categories": categories,
    "medium": lambda random: numbers(random, 5000, 300),
    "long": lambda random: numbers(random, 100_000, 50),
    "interaction": lambda random: numbers(random, 100_000, 50, interaction=1.5),
}


def table_of(case):
    if case in UCI:
        frame = pandas.read_csv(ROOT / "tests" / "data" / "uci" / f"{case}.csv")
        frame["label"] = (frame.pop(UCI[case][0]) == UCI[case][1]).astype(int)
        return frame.drop(columns="Id", errors="ignore")
    random = np.random.default_rng(1)
    frame, logit = SYNTHETIC[case](random)
    return frame.assign(label=(random.random(len(frame)) < 1 / (1 + np.exp(-logit))).astype(int))


def fit_peer(peer, *paths):
    from sklearn.metrics import roc_auc_score

    x = pandas.concat(map(pandas.read_csv, paths), keys=["fitted", "held"])
    y = x.pop("label")
    texts = [name for name in x if not pandas.api.types.is_numeric_dtype(x[name])]
    if peer == "LightGBM":
        from lightgbm import LGBMClassifier

        model, x = LGBMClassifier(verbose=-1), x.astype(dict.fromkeys(texts, "category"))
    else:
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import OneHotEncoder, StandardScaler

        first = OneHotEncoder(handle_unknown="ignore") if texts else StandardScaler()
        model, x = make_pipeline(first, LogisticRegression(max_iter=1000)), x.fillna(0)
    model.fit(x.loc["fitted"], y.loc["fitted"])
    auc = roc_auc_score(y.loc["held"], model.predict_proba(x.loc["held"])[:, 1])
    print(json.dumps({"certificate": {"holdout_auc": auc}}))


def measure(*command):
    """Its output, and its processor time."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return json.loads(output), usage.ru_utime + usage.ru_stime


def flags_of(settings):
    for name, value in settings.items():
        if value != "" and not str(value).endswith("UNSPECIFIED"):
            is_enum = isinstance(value, str)
            word = value.removeprefix("SVM_").partition("_")[2].lower() if is_enum else value
            yield from (
                f"--{name}".replace("_", "-"),
                str(word).replace("_", "-") if is_enum else str(word),
            )


def compare(case, peers, directory):
    table = table_of(case)
    held = table.groupby("label").sample(frac=0.3, random_state=1).sort_index()
    paths = directory / "fitted.csv", directory / "held.csv"
    table.drop(held.index).to_csv(paths[0], index=False)
    held.to_csv(paths[1], index=False)
    train = (RANKBOUND, "train", paths[0], "--holdout-file", paths[1], "--seed", "1", "--json")
    run, seconds = measure(*train)
    _, single = measure(*train, *flags_of(run["fit"]["settings"]))
    verdict = "met" if seconds <= max(2, 10 * single) else "MISSED"
    print(f"{case}: {run['fit']['description']}")
    print(f"  {'default':<20}{seconds:6.2f} s   AUC {run['certificate']['holdout_auc']:.4f}")
    print(
        f"  {'one fit':<20}{single:6.2f} s   ratio {seconds / single:.1f} (10, or 2 s: {verdict})"
    )
    for peer in peers:
        theirs, seconds = measure(sys.executable, __file__, "--peer", peer, *paths)
        print(f"  {peer:<20}{seconds:6.2f} s   AUC {theirs['certificate']['holdout_auc']:.4f}")
    sys.stdout.flush()


def main(arguments):
    if arguments[:1] == ["--peer"]:
        return fit_peer(*arguments[1:])
    peers = () if "--no-peers" in arguments else ("LightGBM", "LogisticRegression")
    with tempfile.TemporaryDirectory() as directory:
        for case in [each for each in arguments if each != "--no-peers"] or [*SYNTHETIC, *UCI]:
            compare(case, peers, Path(directory))


if __name__ == "__main__":
    main(sys.argv[1:])
