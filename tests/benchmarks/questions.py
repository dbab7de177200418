"""Times each kind of sample and question on a CSV file, as a whole process of the command.

usage: questions.py [ROWS ...]   100,000 and 1,000,000 by default
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from support.programs import BUILD

ONE = "evaluate --score score "
TWO = "compare --score score --score rival "
CHANCES = "evaluate --score chance "
CLASSES = "evaluate --label kind " + " ".join(f"--class-score {k}=p{k}" for k in "012")
STRATA = "--weight by_stratum --max-weight 5"
IN_TIME = "--label seen --event-time wait"
PLAN = """
defaults: {file: rows.csv, score: score}
checks:
  - evaluate: {at-least: 0.7, by: "day:quarter"}
  - evaluate: {min-specificity: 0.95}
  - compare: {between: "half=0,1", margin: 0.05}
"""
CALLS = {
    "Weights by class": ONE + "--weight by_class --sampled-by-class",
    "Weights by stratum": ONE + STRATA,
    "Weights that all differ": ONE + "--weight uneven --max-weight 2",
    "Subjects of five rows": ONE + "--subject party",
    "Subjects, with weights": ONE + "--subject party --weight by_class --sampled-by-class",
    "Two scorers, with weights": TWO + STRATA,
    "Two scorers, with subjects": TWO + "--subject party",
    "A given threshold": ONE + "--threshold 1",
    "Three chosen thresholds": ONE + "--min-sensitivity .9 --min-specificity .9 --min-precision .5",
    "A chosen threshold, with weights": ONE + "--min-precision .5 " + STRATA,
    "A chosen threshold, with subjects": ONE + "--min-specificity .9 --subject party",
    "Sensitivity at a specificity": ONE + "--at-specificity 0.95",
    "Gains, both curves and average precision": ONE + "--gains --curve",
    "Calibration": CHANCES + "--calibration",
    "Calibration, with subjects": CHANCES + "--calibration --subject party",
    "Calibration, with weights": CHANCES + "--calibration " + STRATA,
    "Net benefit, with its decision curve": CHANCES + "--net-benefit 0.1",
    "Net benefit of two scorers": "compare --score chance --score guess --net-benefit 0.1",
    "Two samples": "compare --score score --between half=0,1",
    "Two samples, with weights": "compare --score score --between half=0,1 " + STRATA,
    "Two samples, with subjects": "compare --score score --between half=0,1 --subject party",
    "Ten folds": ONE + "--fold tenth",
    "Ten forward folds": ONE + "--fold tenth --forward",
    "Groups of five rows": ONE + "--group party",
    "Three classes": CLASSES,
    "Three classes, with subjects": CLASSES + " --subject party",
    "Three classes, with weights": CLASSES + " " + STRATA,
    "24 segments by month and a column": ONE + "--by day:month --by half",
    "Quartiles of a column": ONE + "--by uneven:quartiles",
    "Labels from a second file": ONE + "--labels labels.csv --id serial",
    "Harrell's C": ONE + IN_TIME,
    "Harrell's C, with subjects": ONE + "--subject party " + IN_TIME,
    "Harrell's C of two scorers": TWO + IN_TIME,
    "Harrell's C of two samples": "compare --score score --between half=0,1 " + IN_TIME,
    "A horizon, with a threshold": ONE + "--horizon 1 --threshold 1 " + IN_TIME,
    "A plan of three checks, with its report": "validate",
}


def write_rows(path, rows):
    random = np.random.default_rng(1)
    label = random.random(rows) < 0.1
    score = random.normal(size=rows) + 1.2 * label
    kind = random.integers(3, size=rows)
    columns = {
        "label": label.astype(int),
        "score": score,
        "rival": score + random.normal(size=rows) / 2,
        "by_class": np.where(label, 1, 10),
        "by_stratum": np.where(score > 1, 1, 5),
        "uneven": random.uniform(1, 2, rows),
        "party": random.permutation(rows) // 5,
        "half": random.integers(2, size=rows),
        "tenth": random.integers(10, size=rows),
        "day": np.datetime64("2025-01-01") + random.integers(365, size=rows),
        "kind": kind,
        **{f"p{each}": random.normal(size=rows) + (kind == each) for each in range(3)},
    }
    for name, source in {"chance": "score", "guess": "rival"}.items():
        columns[name] = 1 / (1 + 9 * np.exp(0.72 - 1.2 * columns[source]))
    event, end = random.exponential(np.exp(-score)), random.exponential(size=rows)
    columns.update(seen=(event <= end).astype(int), wait=np.minimum(event, end), serial=range(rows))
    table = pd.DataFrame(columns).round(8)
    table.to_csv(path, index=False)
    table[["serial", "label"]][::-1].to_csv(path.with_name("labels.csv"), index=False)


def seconds_of(call, home):
    """The better of two runs."""
    command, *flags = call.split()
    files = ["plan.yaml", "--report", "report.html"] if command == "validate" else ["rows.csv"]
    times = []
    for _ in range(2):
        start = time.perf_counter()
        done = subprocess.run(
            [BUILD / "rankbound", command, *files, *flags], cwd=home, capture_output=True, text=True
        )
        times.append(time.perf_counter() - start)
        if done.returncode > 1:
            sys.exit(f"{call}: {done.stderr}")
    return min(times)


def main(sizes):
    with tempfile.TemporaryDirectory() as scratch:
        homes = [Path(scratch, str(rows)) for rows in sizes]
        for rows, home in zip(sizes, homes):
            home.mkdir()
            write_rows(home / "rows.csv", rows)
            (home / "plan.yaml").write_text(PLAN)
        print("| Call |", *(f"{rows:,} rows |" for rows in sizes))
        for name, call in CALLS.items():
            times = (f"{seconds_of(call, home):.2f} s |" for home in homes)
            print(f"| {name} |", *times, flush=True)


if __name__ == "__main__":
    main([int(rows) for rows in sys.argv[1:]] or [10**5, 10**6])
