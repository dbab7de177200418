"""Compares default training with two peers on tables of many categories, all on the same rows.

Usage: many_categories.py [--amazon FILE] [--hotel FILE]

The files are Amazon's employee access challenge, and the hotel bookings of R's modeldata with the
label `y`, sorted by `arrival_date`. Without them, only the simulated table is used. A time is the
processor time of a whole process, which reads the same CSV files. Figures are means of three seeds.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas
from default_training import RANKBOUND, measure, table_of

SEEDS = (1, 2, 3)
PEERS = ("LightGBM", "LogisticRegression")
DATE = "arrival_date"


def fit_peer(peer: str, training: str, holdout: str) -> None:
    from sklearn.metrics import roc_auc_score

    x = pandas.concat(map(pandas.read_csv, (training, holdout)), keys=("fitted", "held"))
    y, x = x.pop("label"), x.drop(columns=DATE, errors="ignore")
    texts = list(x.select_dtypes(exclude="number"))
    if peer == "LightGBM":
        from lightgbm import LGBMClassifier

        model, x = LGBMClassifier(verbose=-1, n_jobs=1), x.astype(dict.fromkeys(texts, "category"))
    else:
        from sklearn.compose import make_column_transformer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import OneHotEncoder, StandardScaler

        encoder = (OneHotEncoder(handle_unknown="ignore"), texts)
        first = make_column_transformer(encoder, remainder=StandardScaler())
        model = make_pipeline(first, LogisticRegression(max_iter=1000))
    start = time.process_time()
    model.fit(x.loc["fitted"], y["fitted"])
    seconds = time.process_time() - start
    auc = roc_auc_score(y["held"], model.predict_proba(x.loc["held"])[:, 1])
    print(json.dumps({"certificate": {"holdout_auc": auc}, "fit_seconds": seconds}))


def compare(name: str, table: pandas.DataFrame, flags: tuple[str, ...], directory: Path) -> None:
    whole, training, holdout = (directory / f"{part}.csv" for part in ("all", "fitted", "held"))
    table.to_csv(whole, index=False)
    results: dict[str, list[tuple[float, ...]]] = {}
    for seed in SEEDS:
        train = (RANKBOUND, "train", whole, "--holdout", "0.3", "--seed", str(seed), "--json")
        runs = {"rankbound": measure(*train, *flags)}
        lines = runs["rankbound"][0]["certificate"]["holdout_rows"]["lines"]
        is_held = np.isin(np.arange(len(table)) + 2, lines)
        table[~is_held].to_csv(training, index=False)
        table[is_held].to_csv(holdout, index=False)
        for peer in PEERS:
            runs[peer] = measure(sys.executable, __file__, "--peer", peer, training, holdout)
        for tool, (run, seconds) in runs.items():
            figures = (run["certificate"]["holdout_auc"], seconds, run.get("fit_seconds", np.nan))
            results.setdefault(tool, []).append(figures)
    print(name)
    for tool, rows in results.items():
        auc, seconds, fit_seconds = np.mean(rows, axis=0)
        fit = "" if np.isnan(fit_seconds) else f", of which {fit_seconds:.2f} s to fit"
        print(f"  {tool:<20}AUC {auc:.4f}  {seconds:5.2f} s{fit}", flush=True)


def cases(options: argparse.Namespace) -> Iterator[tuple[str, pandas.DataFrame, tuple[str, ...]]]:
    yield "Three columns of 3,300 values", table_of("categories"), ()
    if options.amazon:
        codes = pandas.read_csv(options.amazon)
        label = 1 - codes.pop("ACTION")
        yield "Amazon, codes as text", ("v" + codes.astype(str)).assign(label=label), ()
        yield "Amazon, codes as numbers", codes.assign(label=label), ()
    if options.hotel:
        bookings = pandas.read_csv(options.hotel).rename(columns={"y": "label"})
        yield "Hotel bookings, by time", bookings, ("--holdout-by-time", DATE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--amazon")
    parser.add_argument("--hotel")
    parser.add_argument("--peer", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.peer:
        return fit_peer(*options.peer)
    with tempfile.TemporaryDirectory() as directory:
        for case in cases(options):
            compare(*case, Path(directory))


if __name__ == "__main__":
    main()
