"""Times calls from Python beside those of the peers, in one process. Needs the conda-forge Python.

Each call gets arrays that were just drawn, and the two contestants take turns to go first. A time
is the median. rankbound also gives DeLong's interval and the guaranteed one; the peers do not.

usage: in_python.py [arrays] [frames] [scoring]
"""

import statistics
import sys
import time
import warnings
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "client" / "python"))
import rankbound  # noqa: E402

RANDOM = np.random.default_rng(2)


def numpy_auc(labels, scores):
    positives, negatives = np.sort(scores[labels]), np.sort(scores[~labels])
    below = np.searchsorted(negatives, positives, "left").sum()
    through = np.searchsorted(negatives, positives, "right").sum()
    return (below + through) / 2 / len(positives) / len(negatives)


def our_auc(labels, scores):
    return rankbound.evaluate(labels, scores).auc


def race(title, draw, ours, peer, calls, must_agree=True):
    times = {ours: [], peer: []}
    for call in range(calls):
        arguments, results = draw(), []
        for contestant in (ours, peer)[:: 1 if call % 2 else -1]:
            start = time.perf_counter()
            results.append(contestant(*arguments))
            times[contestant].append(time.perf_counter() - start)
        assert not must_agree or np.allclose(*results, rtol=0, atol=1e-12), title
    our_time, its_time = (1000 * statistics.median(times[each]) for each in (ours, peer))
    print(f"| {title} | {our_time:.3g} ms | {its_time:.3g} ms | {its_time / our_time:.1f} |")
    sys.stdout.flush()


def sample(rows, share):
    labels = RANDOM.random(rows) < share
    return labels, RANDOM.normal(size=rows) + 1.4 * labels


def arrays():
    for power in range(3, 8):
        name, peer = ("scikit-learn", roc_auc_score) if power == 3 else ("numpy", numpy_auc)
        calls = min(max(10 ** (7 - power) * 2, 9), 2000)
        for share in (0.02, 0.1, 0.5):
            title = f"10^{power} rows, {share:.0%} positive | {name}"
            race(title, lambda: sample(10**power, share), our_auc, peer, calls)


def frames():
    regions = pd.Series([f"region {number}" for number in range(8)])

    def draw():
        labels, scores = sample(10**6, 0.1)
        text = pd.Series(["good", "bad"]).take(labels.astype(int)).array
        region = regions.take(RANDOM.integers(8, size=len(labels))).array
        return [pd.DataFrame(dict(label=labels, text=text, score=scores, region=region))]

    def peer_auc(part):
        return numpy_auc(part.label.to_numpy(), part.score.to_numpy())

    def our_segments(frame):
        result = rankbound.evaluate("label", "score", data=frame, by="region")
        return [result.auc, *(segment.auc for segment in result.segments)]

    race(
        "10^6 rows with text labels | pandas and numpy",
        draw,
        lambda frame: rankbound.evaluate(frame.text, frame.score, positive="bad").auc,
        lambda frame: numpy_auc((frame.text == "bad").to_numpy(), frame.score.to_numpy()),
        15,
    )
    race(
        "10^6 rows in 8 segments | pandas and numpy",
        draw,
        our_segments,
        lambda frame: [peer_auc(frame), *(peer_auc(part) for _, part in frame.groupby("region"))],
        15,
    )


def scoring():
    x = RANDOM.normal(size=(20_000, 30))
    labels = x[:, :10].sum(1) + 2 * x[:, 0] * x[:, 1] + 2 * RANDOM.normal(size=len(x)) > 0
    model = rankbound.train(x, labels, learner="rankboost", depth=6, rounds=500, seed=1)
    settings = dict(objective="binary", max_depth=6, num_leaves=64, verbose=-1)
    booster = lightgbm.train(settings, lightgbm.Dataset(x, labels), 500)
    print(f"{model.describe().description}; LightGBM has {booster.num_trees()}", file=sys.stderr)
    for rows, calls in ((1, 2000), (10**5, 5)):
        for name, ours in (("Model", model), ("LocalModel", model.local())):
            title = f"Score {rows:,} by `{name}`, 500 trees | LightGBM"
            draw = lambda: [RANDOM.normal(size=(rows, 30))]  # noqa: E731
            race(title, draw, ours.predict, booster.predict, calls, must_agree=False)


if __name__ == "__main__":
    warnings.simplefilter("ignore", rankbound.InputWarning)
    print("| Job | Peer | rankbound | The peer | Times faster |")
    for part in (arrays, frames, scoring):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
