"""32 mixed clients against one server on loopback, beside training runs, for a bounded time."""

import collections
import itertools
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import programs

UCI = programs.DATA / "uci"
PAUSE_SECONDS = 0.1  # The mean pause between one client's calls.


def prepare(server):
    server.http("POST", "/v1/datasets?dataset_id=shuttle", (UCI / "shuttle.csv").read_bytes())
    server.http("POST", "/v1/monitors?monitor_id=m&window=5s&retention=30s")
    flags = ("--label", "Class", "--positive", "good", "--learner", "svm", "--kernel", "linear")
    programs.rankbound("train", UCI / "ionosphere.csv", *flags, *server.flags)
    return server.http("GET", "/v1/models")["models"][0]["name"]


def calls_of(server, api, model, seed):
    """What one client can do, by name. Each client has a connection of its own."""
    draw = random.Random(seed)
    channel = server.channel()
    labels = [at % 10 == 0 for at in range(1000)]
    scores, others = ([draw.gauss(1.5 * label, 1) for label in labels] for _ in range(2))
    table = "label,a,b\n" + "".join(f"{y:d},{a},{b}\n" for y, a, b in zip(labels, scores, others))
    small = api.EvaluateRequest(labels=list(map(int, labels)), scores=scores)
    predict = api.PredictRequest(name=model, table={"data": (UCI / "ionosphere.csv").read_bytes()})
    evaluation, models = api.EvaluationServiceStub(channel), api.ModelServiceStub(channel)
    monitors = api.MonitorServiceStub(channel)
    numbers = itertools.count()

    def append():
        ids = [f"{seed}-{next(numbers)}" for _ in range(200)]
        batch = api.AppendRequest(name="m", ids=ids, scores=scores[:200], labels=labels[:200])
        monitors.Append(batch)

    def upload():
        server.http("POST", f"/v1/datasets?dataset_id=d{seed}", table.encode())
        server.http("DELETE", f"/v1/datasets/d{seed}")

    return {
        "evaluate": lambda: evaluation.Evaluate(small),
        "compare": lambda: server.http("POST", "/v1/compare?score=a&score=b", table.encode()),
        "predict": lambda: models.Predict(predict),
        "append": append,
        "readings": lambda: server.http("GET", "/v1/monitors/m/readings"),
        "scrape": lambda: server.http("GET", "/metrics"),
        "upload": upload,
    }


def client(name, call, end, seed):
    draw = random.Random(seed)
    seconds, errors = [], 0
    while time.monotonic() < end:
        time.sleep(draw.uniform(0, 2 * PAUSE_SECONDS))
        start = time.monotonic()
        try:
            call()
        except Exception as error:
            errors += 1
            print(f"{name}: {error}", file=sys.stderr)
        seconds.append(time.monotonic() - start)
    return name, seconds, errors


def keep_training(server, end):
    finished = 0
    request = {"dataset": "shuttle", "label": "Class", "positive": "High"}
    while time.monotonic() < end:
        run = server.http("POST", "/v1/runs", request)
        while not run["done"] and time.monotonic() < end:
            time.sleep(0.1)
            run = server.http("GET", f"/v1/{run['name']}")
        assert "error" not in run, run
        finished += run["done"]
    return finished


def resident_megabytes(server):
    return int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) * 4096 / 1e6


def main(duration, home):
    mix = {"evaluate": 14, "append": 6, "readings": 4, "predict": 3, "compare": 2}
    names = list(collections.Counter(**mix, scrape=2, upload=1).elements())
    api = programs.generate_api(home)
    with programs.Server(home) as server, ThreadPoolExecutor(len(names) + 1) as pool:
        model = prepare(server)
        calls = [calls_of(server, api, model, seed)[name] for seed, name in enumerate(names)]
        end = time.monotonic() + duration
        training = pool.submit(keep_training, server, end)
        results = pool.map(client, names, calls, itertools.repeat(end), itertools.count())
        memory = []
        while time.monotonic() < end:
            memory.append(resident_megabytes(server))
            time.sleep(0.2)
        seconds, errors = collections.defaultdict(list), 0
        for name, times, failures in results:
            seconds[name] += times
            errors += failures
        print(f"{len(names)} clients, {duration} s, {training.result()} runs, {errors} errors")
    for name, times in seconds.items():
        times.sort()
        median, slow = (1000 * times[int(share * len(times))] for share in (0.5, 0.99))
        print(f"{name:9} {len(times):6} calls, median {median:6.1f} ms, p99 {slow:6.1f} ms")
    fifth = len(memory) // 5
    peaks = [round(max(memory[at * fifth : (at + 1) * fifth])) for at in range(5)]
    print(f"peak resident memory in each fifth of the run: {peaks} MB")
    return errors > 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(min(int(sys.argv[1]), 3600) if sys.argv[1:] else 300, Path(scratch)))
