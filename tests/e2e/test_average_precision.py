"""The guaranteed interval for the average precision is about the population that was sampled."""

import numpy as np
import pandas as pd
import pytest

from support import populations as pop


def test_weights_by_class_set_the_prevalence(rankbound, tmp_path):
    label = np.repeat([1, 0], 1000)
    score = np.random.default_rng(1).normal(size=2000) + pop.shift(0.8) * label
    path = tmp_path / "case_control.csv"
    pd.DataFrame({"label": label, "score": score, "w": 19 - 18 * label}).to_csv(path, index=False)

    def figure(*flags):
        asked = ("--label", "label", "--score", "score", "--figure", "average_precision", "--json")
        figures = rankbound("evaluate", path, *asked, *flags).json()["figures"]
        found = next(each for each in figures if each["id"] == "average_precision")
        return found["guaranteed"]["lower"], found["value"], found["guaranteed"]["upper"]

    lower, value, upper = figure("--weight", "w", "--sampled-by-class")
    assert lower < value < upper < figure("--ignore", "w")[0]
    assert (lower, value, upper) == pytest.approx(figure("--ignore", "w", "--prevalence", 0.05))
