"""Rank-ascent with three phi on the location model: ROC curves against the best possible."""

import numpy as np
from learning_tools import COLOURS, NormalClasses, save, train_linear
from matplotlib import pyplot

DIMENSION, ROWS, REPETITIONS = 15, 150, 50
PHIS = ["mww", "polynomial:3", "best:0.8"]


def learned_weights(population, phi, rows, repetitions):
    for seed in range(repetitions):
        random = np.random.default_rng(seed)
        tables = population.draw(rows, rows, random), population.draw(5, 5, random)
        yield train_linear(*tables, "--phi", phi, "--steps", 300)[0]


def main():
    index = np.arange(DIMENSION)
    population = NormalClasses(np.full(DIMENSION, 0.2), 0.5 ** abs(index[:, None] - index))
    fpr = np.linspace(1e-9, 1 - 1e-9, 400)
    figure, panels = pyplot.subplots(1, 3, figsize=(12, 4), sharey=True)
    print(f"best AUC {population.auc(population.best):.4f}; mean true AUC by rows a class:")
    for panel, phi, colour in zip(panels, PHIS, COLOURS):
        learned = list(learned_weights(population, phi, ROWS, REPETITIONS))
        curves = np.array([population.roc(weights, fpr) for weights in learned])
        singles = panel.plot(fpr, curves.T, color=colour, alpha=0.15, linewidth=0.8)
        singles[0].set_label("single runs")
        panel.plot(fpr, curves.mean(axis=0), color=colour, linewidth=2.2, label="their mean")
        panel.plot(fpr, population.roc(population.best, fpr), "k--", label="best possible")
        panel.plot([0, 1], [0, 1], ":", color="grey", label="chance")
        panel.set(title=f"phi = {phi}", xlabel="false-positive rate", aspect="equal")
        panel.legend(loc="lower right", frameon=False)
        by_rows = {ROWS: learned}
        for rows in (10 * ROWS, 100 * ROWS):
            by_rows[rows] = learned_weights(population, phi, rows, 5)
        means = {rows: np.mean(list(map(population.auc, some))) for rows, some in by_rows.items()}
        print(f"  {phi:<13}", *(f"{rows}: {mean:.4f}" for rows, mean in means.items()), sep="  ")
    panels[0].set_ylabel("true-positive rate")
    save(figure, "location_model.png")


if __name__ == "__main__":
    main()
