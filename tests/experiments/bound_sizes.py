"""Each bound beside the true AUC, against the sample size, the class ratio and the dimension."""

import numpy as np
from learning_tools import COLOURS, NormalClasses, save, train_linear
from matplotlib import pyplot

DELTA = 0.05
SVM = ("--regularization", 0.03)
BOOSTING_ROUNDS = 10


def rank_shatter_deviation(n, m, dimension):
    """For linear rankers. No bound where there are more dimensions than pairs."""
    if dimension > n * m:
        return np.inf
    growth = dimension * np.log(8 * np.e * n * m / dimension)
    return np.sqrt(8 * (n + m) * (growth + np.log(4 / DELTA)) / (n * m))


def boosting_vc_deviation(n, m, dimension):
    """For a fixed number of stumps. No bound where their dimension is above a class's rows."""
    # Stumps label k points in at most 2 k d ways.
    weak = max(k for k in range(2, 64) if 2**k <= 2 * k * dimension)
    size = 2 * (weak + 1) * (BOOSTING_ROUNDS + 1) * np.log2(np.e * (BOOSTING_ROUNDS + 1))
    if size > min(n, m):
        return np.inf
    growth = [size * (np.log(2 * rows / size) + 1) + np.log(18 / DELTA) for rows in (n, m)]
    return 2 * np.sqrt(growth[0] / n) + 2 * np.sqrt(growth[1] / m)


def bounds_at(n, m, dimension=10):
    """One coordinate carries the signal; the others share a variance of 1, however many."""
    variances = np.r_[1, np.full(dimension - 1, 1 / (dimension - 1))]
    population = NormalClasses(np.r_[3.0, np.zeros(dimension - 1)], np.diag(variances))
    table = population.draw(n, m, np.random.default_rng(1))
    # The smallest pilot, since nothing is scaled: all but one row of each class counts.
    plain = ("--pilot", 1e-9, *SVM)
    weights, model = train_linear(table, population.draw(2, 2, np.random.default_rng(2)), *plain)
    scores = table[:, :-1] @ weights
    shown = np.searchsorted(np.sort(scores[n:]), scores[:n]).mean() / m
    theorem, equation, pac_bayes = (bound["auc_lower_bound"] for bound in model["training_bounds"])
    certificates = [train_linear(table, None, *SVM, "--holdout", share)[1] for share in (0.3, 0)]
    holdout, with_prior = (model["certificate"]["auc_lower_bound"] for model in certificates)
    return {
        "true AUC": population.auc(weights),
        "30% held out": holdout,
        "PAC-Bayes, pilot prior": with_prior,
        "PAC-Bayes": pac_bayes,
        "Theorem 6": theorem,
        "equation 14": equation,
        "rank-shatter": max(0, shown - rank_shatter_deviation(n, m, dimension)),
        f"VC, {BOOSTING_ROUNDS} stumps": max(0, 1 - boosting_vc_deviation(n, m, dimension)),
    }


def draw(panel, label, values, results):
    print(f"\n{label:<28}" + "".join(f"{value:>8}" for value in values))
    styles = [("k", "--"), *((colour, "o-") for colour in COLOURS), ("grey", "o-")]
    for name, (colour, style) in zip(results[0], styles):
        series = [result[name] for result in results]
        print(f"  {name:<26}" + "".join(f"{bound:8.3f}" for bound in series))
        panel.plot(values, series, style, color=colour, markersize=3, label=name)
    panel.axhline(0.5, color="grey", linestyle=":", linewidth=1)
    panel.set(xscale="log", xlabel=label, ylim=(-0.02, 1.02))


def main():
    figure, panels = pyplot.subplots(1, 3, figsize=(13, 4.2), sharey=True)
    sizes = [30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000]
    draw(panels[0], "rows a class", sizes, [bounds_at(rows, rows) for rows in sizes])
    sizes = [3000, 10_000, 30_000, 100_000, 300_000]
    draw(panels[1], "negatives (3,000 positives)", sizes, [bounds_at(3000, m) for m in sizes])
    sizes = [2, 8, 32, 128, 512]
    results = [bounds_at(10_000, 10_000, dimension) for dimension in sizes]
    draw(panels[2], "dimension (10,000 a class)", sizes, results)
    panels[0].set_ylabel("95% lower bound on the AUC")
    panels[2].legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    save(figure, "bound_sizes.png")


if __name__ == "__main__":
    main()
