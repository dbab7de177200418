"""Times evaluation by rankbound and by its peers, side by side. Needs the conda-forge Python.

Each contestant runs in a process of its own, so that its peak memory is its own. Times are the
best of a few runs; over TCP, the median. A ratio is the peer's time over rankbound's.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("RANKBOUND_BUILD", ROOT / "build"))
SHIPPED = ROOT / "build-conda/bundle/bin"
sys.path.insert(0, str(ROOT / "client" / "python"))

# What is timed as a whole process imports nothing that it does not need.
NUMPY_AUC = """
def numpy_auc(labels, scores):
    positives, negatives = np.sort(scores[labels]), np.sort(scores[~labels])
    below = np.searchsorted(negatives, positives, "left").sum()
    through = np.searchsorted(negatives, positives, "right").sum()
    return (below + through) / 2 / len(positives) / len(negatives)
"""
SAMPLE = """
import numpy as np
random = np.random.default_rng(1)
labels = random.random({rows}) < 0.1
scores = random.normal(size={rows})
scores[labels] += 1.4
"""
EVALUATE = "rankbound.evaluate(labels, scores, server=server)"
SCIKIT = ("from sklearn.metrics import roc_auc_score", "roc_auc_score(labels, scores)")
TIMED = """
import time
times = []
while len(times) < {runs} and sum(times) < 4:
    start = time.perf_counter()
    {statement}
    times.append(time.perf_counter() - start)
print(*times)
"""
PROC_BOOTSTRAP = """
suppressMessages(library(pROC)); set.seed(1)
labels <- runif({rows}) < 0.1
curve <- roc(labels, rnorm({rows}) + 1.4 * labels, direction = "<", quiet = TRUE)
cat(system.time(ci.auc(curve, method = "bootstrap", boot.n = 2000))[["elapsed"]])
"""
PROC_DELONG = """
suppressMessages(library(pROC)); set.seed(1)
labels <- runif({rows}) < 0.1
scores <- rnorm({rows}) + 1.4 * labels
cat(system.time(ci.auc(roc(labels, scores, direction = "<", quiet = TRUE)))[["elapsed"]])
"""


def run(*command):
    """Standard output, seconds and peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed with wait status {status}")
    return output, time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def whole_process(*command, runs=5):
    results = [run(*command)]
    while len(results) < runs and sum(seconds for _, seconds, _ in results) < 4:
        results.append(run(*command))
    return min(results, key=lambda result: result[1])[1:]


def in_python(rows, setup, statement, runs=5, summary=min):
    code = SAMPLE.format(rows=rows) + setup
    code += TIMED.format(runs=runs, statement=statement)
    output, _, megabytes = run(sys.executable, "-c", code)
    return summary(map(float, output.split())), megabytes


def in_r(script, rows):
    output, _, megabytes = run(
        Path(sys.executable).with_name("Rscript"), "-e", script.format(rows=rows)
    )
    return float(output), megabytes


def in_cpp(name, rows):
    flags = (f"--benchmark_filter=^{name}/{rows}/10/", "--benchmark_format=json")
    output, _, megabytes = run(
        BUILD / "tests/evaluation_benchmark", *flags, "--benchmark_repetitions=3"
    )
    runs = [each for each in json.loads(output)["benchmarks"] if each["run_type"] == "iteration"]
    return min(each["real_time"] for each in runs) / 1000, megabytes


def over_tcp(rows, **timing):
    """The peak memory is the client's and the server's together."""
    flags = ("--grpc", "127.0.0.1:0", "--http", "off", "--stateless", "--log-level", "error")
    with subprocess.Popen(
        [SHIPPED / "rankbound-server", *flags], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().split()[1].removeprefix("grpc=")
            setup = f"import sys; sys.path.insert(0, {sys.path[0]!r}); import rankbound\n"
            setup += f"server = rankbound.Connection({address!r})"
            seconds, megabytes = in_python(rows, setup, EVALUATE, **timing)
            peak = Path(f"/proc/{server.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        finally:
            server.terminate()
    return seconds, megabytes + int(peak) * 1024 / 1e6


def write_table(path, rows):
    write = "import polars\nscores = 1 / (1 + np.exp(2 - scores))\n"
    write += "frame = polars.DataFrame(dict(label=labels.astype('u1'), score=scores))\n"
    write += f"frame.write_{path.suffix[1:]}({str(path)!r})"
    run(sys.executable, "-c", SAMPLE.format(rows=rows) + write)


def report(title, ours, peers=None):
    print(f"\n{title}")
    for name, (seconds, megabytes) in {"rankbound": ours, **(peers or {})}.items():
        ratio = "" if name == "rankbound" else f"{seconds / ours[0]:8.1f}x"
        print(f"  {name:<44}{1000 * seconds:11.2f} ms{megabytes:8.0f} MB{ratio}", flush=True)


def compare_arrays(rows):
    scikit = in_python(rows, *SCIKIT)
    peers = {
        "scikit-learn, AUC alone": scikit,
        "numpy sort and searchsorted, AUC alone": in_python(
            rows, NUMPY_AUC, "numpy_auc(labels, scores)"
        ),
    }
    if rows <= 10**7:  # Ten times that needs more than 20 GB.
        peers["pROC, AUC and DeLong"] = in_r(PROC_DELONG, rows)
    ours = in_cpp("AucDeLongAndGuaranteed", rows)
    report(f"{rows:,} scores in memory: AUC, DeLong and the guaranteed interval", ours, peers)
    title = f"{rows:,} scores from numpy, through the Python client and TCP"
    report(title, over_tcp(rows), {"scikit-learn, AUC alone": scikit})


def compare_file(rows, path):
    write_table(path, rows)
    read = f"read_{path.suffix[1:]}(sys.argv[1])\n"
    pandas = f"import sys, pandas, sklearn.metrics\nframe = pandas.{read}"
    pandas += "sklearn.metrics.roc_auc_score(frame.label, frame.score)"
    polars = f"import sys, polars, numpy as np{NUMPY_AUC}frame = polars.{read}"
    polars += "numpy_auc(frame['label'].to_numpy() == 1, frame['score'].to_numpy())"
    peers = {
        "pandas and scikit-learn": whole_process(sys.executable, "-c", pandas, path),
        "polars and numpy": whole_process(sys.executable, "-c", polars, path),
    }
    title = f"{rows:,} rows from {path.name} of {path.stat().st_size / 1e6:.3g} MB, whole process"
    report(title, whole_process(SHIPPED / "rankbound", "evaluate", path), peers)


def compare_bootstrap(rows):
    ours = in_cpp("Bootstrap2000Rounds", rows)
    report(f"2,000 bootstrap rounds on {rows:,} rows", ours, {"pROC": in_r(PROC_BOOTSTRAP, rows)})


def time_small_call(rows):
    ours = over_tcp(rows, runs=2000, summary=statistics.median)
    report(f"{rows:,} rows through the Python client and TCP, median", ours)


def main():
    parts = ["arrays", "file", "parquet", "bootstrap", "small"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="ten times the rows")
    parser.add_argument("--only", choices=parts, action="append", help="one part; may be repeated")
    arguments = parser.parse_args()
    scale, parts = 10 if arguments.large else 1, arguments.only or parts
    for name in [name for name in os.environ if name.startswith("RANKBOUND_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        if "arrays" in parts:
            compare_arrays(scale * 10**7)
        if "file" in parts:
            compare_file(scale * 10**7, Path(scratch, "scores.csv"))
        if "parquet" in parts:
            compare_file(scale * 10**7, Path(scratch, "scores.parquet"))
        if "bootstrap" in parts:
            compare_bootstrap(scale * 10**4)
        if "small" in parts:
            time_small_call(scale * 1000)
            compare_file(scale * 1000, Path(scratch, "scores.csv"))


if __name__ == "__main__":
    main()
