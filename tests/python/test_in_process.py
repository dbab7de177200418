"""The service inside Python's own process."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from support import programs

ROWS = ([0, 1, 0, 1], [0.1, 0.9, 0.2, 0.8])

# Python merges the signals that come while it cannot handle them, and the thread that sends them
# needs the GIL. So the handler only gets to raise if the call makes room for both.
INTERRUPTED = """
import os, signal, threading, time, numpy as np, rankbound

def raise_at_the_fifth(number, frame, seen=[]):
    seen += [number] * (frame.f_code.co_name == "call")
    if len(seen) == 5:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise KeyboardInterrupt

def keep_pressing():
    while True:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.05)

labels, scores = np.arange(10**6) % 2, np.arange(10**6) / 7
signal.signal(signal.SIGINT, raise_at_the_fifth)
threading.Thread(target=keep_pressing, daemon=True).start()
try:
    rankbound.evaluate(labels, scores, bootstrap=20_000)
except KeyboardInterrupt:
    print("stopped", rankbound.evaluate([0, 1], [0.1, 0.9]).auc)
"""


def sample(rows, share=0.2, seed=1):
    random = np.random.default_rng(seed)
    labels = random.random(rows) < share
    return labels, random.normal(size=rows) + labels


def test_it_starts_no_program_and_needs_no_grpc():
    script = "import sys, rankbound\nrankbound.evaluate([0, 1], [0.1, 0.9])\n"
    script += "print('grpc' in sys.modules, open('/proc/thread-self/children').read())"
    done = programs.run_python(script)
    assert (done.stdout.strip(), done.stderr, done.returncode) == ("False", "", 0)


def test_a_server_gives_the_same_results(rb, server):
    labels, scores = sample(150_001)
    other = scores.round(1)
    for arrays in [
        (labels, scores),
        (labels.astype(int), other),
        (labels[::-2], scores[::-2]),
        (labels, scores.astype(">f8")),
        (labels, np.frombuffer(b"x" + scores.tobytes(), offset=1)),
    ]:
        assert rb.evaluate(*arrays, curve=True) == rb.evaluate(
            *arrays, curve=True, server=server.address
        )
    assert rb.compare(labels, scores, other) == rb.compare(
        labels, scores, other, server=server.address
    )


def test_scores_are_neither_copied_nor_changed(rb):
    labels, scores = sample(500_000)
    before = scores.copy()
    auc = rb.evaluate(labels, scores).auc
    tracemalloc.start()
    with pytest.warns(rb.InputWarning, match="below 0.5"):
        turned = rb.evaluate(labels, scores, lower_is_positive=True).auc
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000
    assert turned == pytest.approx(1 - auc)
    assert np.array_equal(scores, before)


def test_threads_get_their_own_results(rb):
    samples = [sample(40_000, seed=seed) for seed in range(16)]
    alone = [rb.evaluate(*each) for each in samples]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda each: rb.evaluate(*each), samples)) == alone


def test_ctrl_c_stops_a_call():
    done = programs.run_python(INTERRUPTED)
    assert done.stdout == "stopped 1.0\n", done.stderr


def test_a_timeout_stops_a_call(rb):
    with rb.Connection(timeout=0.05) as connection, pytest.raises(rb.Error) as caught:
        rb.evaluate(*sample(10**6), bootstrap=20_000, server=connection)
    assert caught.value.code == "DEADLINE_EXCEEDED"


def test_each_connection_has_its_own_store_until_it_is_closed(rb):
    with rb.Connection() as first, rb.Connection() as second:
        monitor = rb.create_monitor("mine", floor=0.7, server=first)
        with pytest.raises(rb.NotFoundError):
            rb.Monitor("mine", server=second).describe()
    with pytest.raises(rb.UnavailableError, match="closed"):
        monitor.describe()


def test_a_name_that_is_used_again_stands_for_the_new_model(rb):
    labels, scores = sample(300)
    x = scores[:, None]
    up, down = (rb.train(each, labels, learner="svm", kernel="linear") for each in (x, -x))
    model = rb.load_model(up.to_bytes(), model_id="used-again")
    assert np.array_equal(model.predict(x), up.predict(x))
    rb.Model("used-again").delete()
    with pytest.raises(rb.NotFoundError):
        model.predict(x)
    rb.load_model(down.to_bytes(), model_id="used-again")
    assert np.array_equal(model.predict(x), down.predict(x))


def test_every_method_of_the_api_is_served(rb):
    with rb.Connection() as connection:
        for method in rb.v1.STREAMING:
            try:
                list(connection.stream(method, rb.v1.GetRunRequest()))
            except rb.Error as error:
                assert error.code in ("INVALID_ARGUMENT", "NOT_FOUND"), method


def test_limits_come_from_the_environment(rb, monkeypatch):
    monkeypatch.setenv("RANKBOUND_MAX_ROWS", "3")
    with pytest.raises(rb.Error, match="more than 3 rows .RANKBOUND_MAX_ROWS"):
        rb.evaluate(*ROWS, server=rb.Connection())
    monkeypatch.setenv("RANKBOUND_MAX_ROWS", "many")
    with pytest.raises(rb.InvalidArgumentError, match="RANKBOUND_MAX_ROWS is 'many'"):
        rb.Connection()


def test_the_client_alone_works_with_a_server_and_says_that_it_needs_one(server):
    script = "import sys, rankbound\n"
    script += "print(rankbound.evaluate([0, 1], [0.1, 0.9], server=sys.argv[1]).auc)\n"
    script += "rankbound.evaluate([0, 1], [0.1, 0.9])"
    env = {"RANKBOUND_SERVER_PROGRAM": "/nowhere/server"}
    done = programs.run_python(script, server.address, env=env)
    assert done.stdout == "1.0\n"
    assert "UnavailableError: This is rankbound's client alone" in done.stderr
