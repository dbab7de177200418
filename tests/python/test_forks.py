"""Processes that fork after they have used the package."""

from concurrent.futures import ThreadPoolExecutor

from support.programs import run_python

CALLS_IN_CHILDREN = """
import multiprocessing, os, sys, rankbound

def auc(_):
    try:
        return rankbound.evaluate([0, 1], [0.1, 0.9]).auc
    except rankbound.Error as error:
        return error.code

def in_children():
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return set(pool.map(auc, range(4)))

print(in_children(), auc(0), in_children(), flush=True)
if (child := os.fork()) == 0:
    sys.exit()
print(os.waitpid(child, 0)[1], auc(0))
"""

STATE_IN_CHILDREN = """
import multiprocessing, numpy as np, rankbound

random = np.random.default_rng(1)
labels, scores = random.random(200_000) < 0.3, random.normal(size=200_000)
x = random.normal(size=(300, 2)) + labels[:300, None]
model = rankbound.train(x, labels[:300], learner="svm", kernel="linear", seed=1)
monitor = rankbound.create_monitor("m", floor=0.6)
monitor.push([0, 1, 0, 1], [0.1, 0.9, 0.2, 0.8])
auc, predicted = rankbound.evaluate(labels, scores).auc, model.predict(x)

def work(_):
    again = rankbound.train(x, labels[:300], learner="svm", kernel="linear", seed=1)
    monitor.push([1], [0.7])
    both = [rankbound.Model(model.name).predict(x), again.predict(x)]
    same_auc = rankbound.evaluate(labels, scores).auc == auc
    return same_auc, bool((both == predicted).all()), monitor.describe().overall.positive_count

with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
    print(set(pool.map(work, range(3), 1)), monitor.describe().overall.positive_count)
"""

FORKS_DURING_CALLS = """
import os, threading, numpy as np, rankbound

labels, scores = np.arange(50_000) % 2, np.arange(50_000) / 7
monitor, stop = rankbound.create_monitor("m", floor=0.6), threading.Event()

def call():
    monitor.push([0, 1], [0.1, 0.9])
    return rankbound.evaluate(labels, scores).auc

def keep_calling():
    while not stop.is_set():
        call()

auc = call()
threading.Thread(target=keep_calling).start()
for _ in range(30):
    if (child := os.fork()) == 0:
        os._exit(call() != auc)
    print(os.waitpid(child, 0)[1], end="", flush=True)
stop.set()
"""

# The race shows after a connection's first call, when threads have to wait for a core.
FORKS_AFTER_FIRST_CALLS = """
import os, sys, rankbound

os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
for _ in range(60):
    with rankbound.Connection(sys.argv[1]) as server:
        rankbound.evaluate([0, 1], [0.1, 0.9], server=server)
        if (child := os.fork()) == 0:
            os._exit(0)
        print(os.waitpid(child, 0)[1], end="", flush=True)
"""


def test_a_child_has_its_own_copy_of_the_models_and_monitors():
    done = run_python(STATE_IN_CHILDREN)
    assert done.stdout == "{(True, True, 3)} 2\n", done.stderr


def test_forks_while_another_thread_calls():
    done = run_python(FORKS_DURING_CALLS)
    assert done.stdout == "0" * 30, done.stderr


def test_after_a_fork_a_call_to_a_server_works_or_says_why_not(server):
    done = run_python(CALLS_IN_CHILDREN, env={"RANKBOUND_SERVER": server.address})
    assert done.stdout == "{1.0} 1.0 {'FAILED_PRECONDITION'}\n0 1.0\n", done.stderr


def test_a_fork_straight_after_a_call_does_not_hang(server):
    with ThreadPoolExecutor(8) as pool:
        for done in pool.map(run_python, [FORKS_AFTER_FIRST_CALLS] * 8, [server.address] * 8):
            assert done.stdout == "0" * 60, done.stderr
