"""Times each kind of sample and question in three ways: as a whole process of the command on a CSV
file, from Python on a frame, and over HTTP with that file.

usage: questions.py [ROWS ...]   1,000 and 1,000,000 by default
"""

import subprocess
import sys
import tempfile
import time
import urllib.parse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import rankbound
from rankbound._options import FIELDS_OF_FLAGS
from support.programs import BUILD, Server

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
    table = pd.DataFrame(columns).round(dict.fromkeys(columns.keys() - {"day"}, 8))
    table.to_csv(path, index=False)
    table[["serial", "label"]][::-1].to_csv(path.with_name("labels.csv"), index=False)
    return table


def seconds_of(action):
    """The better of two runs."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def options_of(flags):
    options = {}
    for flag in " ".join(flags).split("--")[1:]:
        name, _, value = flag.strip().partition(" ")
        options.setdefault(name.replace("-", "_"), []).append(value or "true")
    return options


def by_command(command, flags, home):
    files = ["plan.yaml", "--report", "report.html"] if command == "validate" else ["rows.csv"]
    words = [BUILD / "rankbound", command, *files, *flags]
    done = subprocess.run(words, cwd=home, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)


def in_python(command, flags, home, frame):
    if command == "validate":
        return rankbound.validate(home / "plan.yaml", report=home / "report.html")
    options = {}
    for name, values in options_of(flags).items():
        typed = [
            each == "true" or (each if each[0].isalpha() else float(each))
            for each in values
            if name != "class_score"
        ] or values
        options[name] = typed if len(typed) > 1 else typed[0]
    if "labels" in options:
        options["labels"] = frame[["serial", "label"]][::-1]
    label, scores = options.pop("label", "label"), options.pop("score", None)
    scores = scores if isinstance(scores, list) else [scores]
    return getattr(rankbound, command)(label, *scores, data=frame, **options)


def over_http(command, flags, home, server):
    options = options_of(flags)
    if len(options.get("by", ())) > 1:
        options["by_columns"] = options.pop("by")
    fields = {FIELDS_OF_FLAGS.get(name, name): values for name, values in options.items()}
    query = urllib.parse.urlencode(fields, doseq=True)
    server.http("POST", f"/v1/{command}?{query}", (home / "rows.csv").read_bytes())


def main(sizes):
    warnings.simplefilter("ignore", rankbound.InputWarning)
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch), "--stateless") as server:
        tables = []
        for rows in sizes:
            (home := Path(scratch, str(rows))).mkdir()
            (home / "plan.yaml").write_text(PLAN)
            tables.append((home, write_rows(home / "rows.csv", rows)))
        ways = ("Command", "Python", "HTTP")
        print("| Call, in ms |", *(f"{way}, {rows:,} |" for rows in sizes for way in ways))
        for name, call in CALLS.items():
            command, *flags = call.split()
            has_one_file = command != "validate" and "--labels" not in flags
            times = []
            for home, frame in tables:
                times.append(seconds_of(lambda: by_command(command, flags, home)))
                times.append(seconds_of(lambda: in_python(command, flags, home, frame)))
                times.append(
                    has_one_file and seconds_of(lambda: over_http(command, flags, home, server))
                )
            cells = (f"{1000 * each:,.{int(each < 0.01)}f} |" if each else "|" for each in times)
            print(f"| {name} |", *cells, flush=True)


if __name__ == "__main__":
    main([int(rows) for rows in sys.argv[1:]] or [10**3, 10**6])
