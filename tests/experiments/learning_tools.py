"""What the experiments on learners share. They drive the real command."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import NormalDist

import matplotlib
import numpy as np

matplotlib.use("Agg")
matplotlib.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "font.size": 10})

ROOT = Path(__file__).resolve().parents[2]
IMAGES = ROOT / "docs" / "images"
RANKBOUND = Path(os.environ.get("RANKBOUND_BUILD", ROOT / "build")) / "rankbound"
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]


def rankbound(*arguments):
    command = [RANKBOUND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


class NormalClasses:
    """Two normal classes with one covariance, the positives' mean being `shift`."""

    def __init__(self, shift, covariance):
        self.shift, self.covariance = shift, covariance
        self.best = np.linalg.solve(covariance, shift)

    def draw(self, positives, negatives, random):
        """A table with the label last."""
        label = np.arange(positives + negatives) < positives
        noise = random.standard_normal((len(label), len(self.shift)))
        x = noise @ np.linalg.cholesky(self.covariance).T + np.outer(label, self.shift)
        return np.c_[x, label]

    def separation(self, weights):
        return weights @ self.shift / np.sqrt(weights @ self.covariance @ weights)

    def auc(self, weights):
        return NormalDist().cdf(self.separation(weights) / np.sqrt(2))

    def roc(self, weights, fpr):
        positives = NormalDist(-self.separation(weights))
        return np.array([positives.cdf(NormalDist().inv_cdf(rate)) for rate in fpr])


def train_linear(training, holdout, *flags):
    """The weights and the model file of a linear ranker on the columns as they are."""
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory) / name for name in ("training.npy", "holdout.npy")]
        np.save(paths[0], training)
        if holdout is not None:
            np.save(paths[1], holdout)
            flags += ("--holdout-file", paths[1])
        linear = ("--kernel", "linear", "--scaling", "none", "--label", training.shape[1])
        model = rankbound("train", paths[0], *linear, *flags, "--seed", 1, "--out", "-")
    return np.array(model["kernel_ranker"]["coefficients"]), model


def save(figure, name):
    IMAGES.mkdir(parents=True, exist_ok=True)
    figure.savefig(IMAGES / name, dpi=110, bbox_inches="tight", metadata={"Software": None})
    print(f"wrote docs/images/{name}")
