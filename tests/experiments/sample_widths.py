"""Coverage and width of the bounds for weights, subjects, two samples, folds and cut-offs.

Prints the tables of docs/sample-bounds.md.

usage: sample_widths.py [SAMPLES] [WORD]   only the rows whose name has WORD in it
"""

import sys
import warnings

import numpy as np
import rankbound as rb
from support import populations as pop


def ends(bound):
    return bound.lower, bound.upper


def of_auc(truth, draw):
    def trial(random):
        result = draw(random)
        return truth, ends(result.guaranteed), ends(result.delong)

    return trial


def stratified(positives, negatives, weight_of_positives, weight_of_negatives):
    def draw(random):
        y, score, weight = pop.stratified(
            random, positives, negatives, weight_of_positives, weight_of_negatives
        )
        caps = {"max_weight": weight_of_negatives, "max_positive_weight": weight_of_positives}
        return rb.evaluate(y, score, weight=weight, **caps)

    return of_auc(0.8, draw)


def uneven(random):
    y, score = pop.binormal(random, 1000, 3000)
    return rb.evaluate(y, score, weight=random.uniform(0.2, 1, len(y)), max_weight=1)


def panel(kind, subjects=800, is_geometric=False, **options):
    def draw(random, size=subjects):
        make = pop.geometric_panel if is_geometric else pop.panel
        y, (score, _), subject = make(random, kind, size)
        return rb.evaluate(y, score, subject=subject, **options)

    return lambda: of_auc(draw(np.random.default_rng(0), 200_000).auc, draw)


def paired_panel(kind, correlation):
    def draw(random, size=800):
        y, scores, subject = pop.panel(random, kind, size, correlation)
        return rb.compare(y, *scores, subject=subject)

    return lambda: of_auc(draw(np.random.default_rng(0), 400_000).difference, draw)


def two_samples(first, second):
    def draw(random):
        return rb.compare(*pop.binormal(random, *first), baseline=pop.binormal(random, *second))

    return of_auc(0, draw)


def two_panels(kind, subjects=800):
    def draw(random):
        first, second = pop.two_panels(random, kind, subjects)
        return rb.compare(first["label"], first["score"], subject=first["subject"], baseline=second)

    return of_auc(0, draw)


def folds(count, positives, negatives, auc=0.8, **options):
    def draw(random):
        y, score = pop.binormal(random, positives, negatives, auc)
        return rb.evaluate(y, score, fold=np.arange(len(y)) % count, **options)

    return of_auc(auc, draw)


def groups(count):
    def draw(random):
        y, score = pop.binormal(random, 2 * count, 8 * count)
        return rb.evaluate(y, score, group=np.arange(len(y)) % count)

    return of_auc(0.8, draw)


def classes(count, rows):
    return of_auc(0.8, lambda random: rb.evaluate(*pop.classes(random, count, rows)))


def weighted_classes(random):
    y, scores = pop.classes(random, 3, 300)
    return rb.evaluate(y, scores, weight=random.uniform(0.2, 1, len(y)), max_weight=1)


def classes_of_subjects(random):
    y, scores = pop.classes(random, 3, 100)
    scores = (scores.repeat(5, axis=0) + random.normal(size=(5 * len(y), 3))) / 2**0.5
    y = y.repeat(5)
    scores += pop.shift(0.8) * (1 - 2**-0.5) * np.eye(3)[y]
    return rb.evaluate(y, scores, subject=np.arange(len(y)) // 5)


def at_specificity(positives, negatives):
    """The approximate interval here is the stratified bootstrap's."""

    def trial(random):
        y, score = pop.binormal(random, positives, negatives)
        point = rb.evaluate(y, score, at_specificity=0.95).operating_points[0]
        cuts = np.quantile(random.choice(score[y == 0], (400, negatives)), 0.95, axis=1)
        again = (random.choice(score[y == 1], (400, positives)) > cuts[:, None]).mean(axis=1)
        truth = pop.NORMAL.cdf(pop.shift(0.8) - pop.NORMAL.inv_cdf(0.95))
        return truth, ends(point.tpr_range), np.quantile(again, [0.025, 0.975])

    return trial


def average_precision(positives, negatives):
    share = positives / (positives + negatives)
    rates = np.linspace(0, 1, 20001)[1:-1]
    false = np.array([pop.NORMAL.cdf(pop.NORMAL.inv_cdf(rate) - pop.shift(0.8)) for rate in rates])
    truth = np.mean(share * rates / (share * rates + (1 - share) * false))

    def trial(random):
        result = rb.evaluate(
            *pop.binormal(random, positives, negatives), curve=True, prevalence=share
        )
        figure = next(each for each in result.figures if each.id == "average_precision")
        return truth, ends(figure.guaranteed), ends(figure.approximate)

    return trial


CASES = {
    "Weights: negatives below a score of 1 weigh 10; 300 and 3,000": lambda: stratified(
        300, 3000, 1, 10
    ),
    "Weights: all rows below it weigh 5; 1,000 and 3,000": lambda: stratified(1000, 3000, 5, 5),
    "Weights: the same; 200 and 1,000": lambda: stratified(200, 1000, 5, 5),
    "Weights: the same; 10,000 and 30,000": lambda: stratified(10000, 30000, 5, 5),
    "Weights: anything from 0.2 to 1; 1,000 and 3,000": lambda: of_auc(0.8, uneven),
    "Subjects: positive throughout": panel("throughout"),
    "Subjects: the same, 100 subjects": panel("throughout", 100),
    "Subjects: positive from a random row on": panel("from a row on"),
    "Subjects: each row is positive by chance": panel("by chance"),
    "Subjects of geometric sizes: positive throughout": panel("throughout", is_geometric=True),
    "The same sizes: only the last row can be positive": panel("last", is_geometric=True),
    "The same sizes: each row is positive by chance": panel("by chance", is_geometric=True),
    "The same sizes: positive throughout, subjects weigh equally": panel(
        "throughout", is_geometric=True, weigh_equally="subjects"
    ),
    "The same sizes: positive throughout, a stated cap of 30": panel(
        "throughout", is_geometric=True, max_subject_rows=30
    ),
    "The same sizes: only the last row, caps of 30 and 1": panel(
        "last", is_geometric=True, max_subject_rows=30, max_positive_subject_rows=1
    ),
    **{
        f"Two scorers, correlation {correlation}: subjects positive {kind}": paired_panel(
            kind, correlation
        )
        for correlation in (0.5, 0.9)
        for kind in ("throughout", "from a row on", "by chance")
    },
    "Two samples: 100 and 1,000 in each": lambda: two_samples((100, 1000), (100, 1000)),
    "Two samples: 200 and 2,000 in each": lambda: two_samples((200, 2000), (200, 2000)),
    "Two samples: 500 and 5,000 in each": lambda: two_samples((500, 5000), (500, 5000)),
    "Two samples: 100 and 1,000 against 1,000 and 10,000": lambda: two_samples(
        (100, 1000), (1000, 10000)
    ),
    "Two samples of different subjects": lambda: two_panels("others"),
    "Two samples of the same subjects, with new labels": lambda: two_panels("fresh labels"),
    "Two samples of the same subjects, with the same labels": lambda: two_panels("same labels"),
    "Two samples of the same 8,000 subjects, with the same labels": lambda: two_panels(
        "same labels", 8000
    ),
    "Folds: 5, of 500 and 5,000 in all": lambda: folds(5, 500, 5000),
    "Folds: 10, of the same": lambda: folds(10, 500, 5000),
    "Forward folds: 5, of the same": lambda: folds(5, 500, 5000, forward=True),
    "Forward folds: 10, of the same": lambda: folds(10, 500, 5000, forward=True),
    "Forward folds: 5, of the same, at an AUC of 0.95": lambda: folds(
        5, 500, 5000, 0.95, forward=True
    ),
    "Groups: 1,000 of 10 rows": lambda: groups(1000),
    "Classes: 3 of 100 rows": lambda: classes(3, 100),
    "Classes: 3 of 1,000 rows": lambda: classes(3, 1000),
    "Classes: 6 of 1,000 rows": lambda: classes(6, 1000),
    "Classes: 3 of 100 subjects": lambda: of_auc(0.8, classes_of_subjects),
    "Classes: 3 of 300 rows, with weights from 0.2 to 1": lambda: of_auc(0.8, weighted_classes),
    "Sensitivity at 95% specificity: 160 and 250": lambda: at_specificity(160, 250),
    "Sensitivity at 95% specificity: 500 and 5,000": lambda: at_specificity(500, 5000),
    "Average precision: 160 and 250": lambda: average_precision(160, 250),
    "Average precision: 500 and 5,000": lambda: average_precision(500, 5000),
}


def main(samples=400, word=""):
    warnings.simplefilter("ignore", rb.InputWarning)
    print("| Sample | Approximate interval covers | Guaranteed covers | Width |\n|---|---|---|---|")
    for name, case in CASES.items():
        if word not in name:
            continue
        trial, random = case(), np.random.default_rng(1)
        results = [trial(random) for _ in range(int(samples))]
        covers = [
            np.mean([each[k][0] <= each[0] <= each[k][1] for each in results]) for k in (2, 1)
        ]
        widths = [np.mean([each[k][1] - each[k][0] for each in results]) for k in (2, 1)]
        print(
            f"| {name} | {covers[0]:.1%} | {covers[1]:.1%} | {widths[1] / widths[0]:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
