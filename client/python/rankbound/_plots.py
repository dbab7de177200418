"""Plots of results. matplotlib is imported only when one is drawn."""

import math
from collections.abc import Sequence
from typing import Any

from . import v1
from ._frames import Row, is_simultaneous
from .errors import InvalidArgumentError

_PARTS = ("segments", "folds", "classes")
# They tell the curves apart in a journal that prints in black and white.
_DASHES = ("solid", "dashed", "dashdot", (0, (1, 1)), (0, (8, 2)), (0, (5, 1, 1, 1, 1, 1)))
_REFERENCE = {"color": "gray", "linestyle": "dotted"}


def _axes(ax: Any, height: float = 4.5) -> Any:
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("plots need matplotlib: pip install matplotlib") from error
    return pyplot.subplots(figsize=(7, height), layout="constrained")[1]


def _plain(name: str) -> str:
    """matplotlib takes text between dollar signs for a formula."""
    return name.replace("$", r"\$") or "(empty)"


def _title(name: str) -> str:
    return _plain(name[:1].upper() + name[1:])


def _best_bound(figure: Any) -> Any:
    """The guaranteed interval, or else the approximate one, or else None."""
    kinds = [kind for kind in ("guaranteed", "approximate") if figure.HasField(kind)]
    return getattr(figure, kinds[0]) if kinds else None


def _interval_name(bound: Any) -> str:
    kind = "approximate" if bound.kind == v1.GUARANTEE_KIND_APPROXIMATE else "guaranteed"
    percent = math.floor(round(1e6 * bound.confidence, 3)) / 1e4
    return f"{'simultaneous ' * is_simultaneous(bound)}{kind} {percent:g}% interval"


def _legend_of(name: str, figure: Any) -> str:
    """It starts with a space, since matplotlib hides a label that starts with an underscore."""
    if figure is None:
        return " " + _plain(name)
    sign = " =" if figure.name[-1] in "0123456789%" else ""
    text = f" {_plain(name)}: {_plain(figure.name)}{sign} {figure.value:.3f}"
    bound = _best_bound(figure)
    if bound is None:
        return text
    lower = math.floor(round(1000 * bound.lower, 6)) / 1000
    ends = f"at least {lower:.3f}"
    if math.isfinite(bound.upper):
        ends = f"{lower:.3f} to {math.ceil(round(1000 * bound.upper, 6)) / 1000:.3f}"
    return f"{text}\n ({_interval_name(bound)} {ends})"


def _figure(result: Any, figure_id: str) -> Any:
    return next((figure for figure in result.figures if figure.id == figure_id), None)


def _row_counts(counted: Any, read: Any) -> str:
    positives, negatives = f"{counted.positive_count:,}", f"{counted.negative_count:,}"
    if not read.event_time_column:
        return f"{positives} positive and {negatives} negative rows"
    if not read.HasField("horizon"):
        return f"{positives} rows with an event and {negatives} censored"
    return (
        f"{positives} rows with an event by time {read.horizon:g}, {negatives} without\n"
        f"and {read.censored_rows:,} censored before then"
    )


def _counts(result: Any) -> str:
    if isinstance(result, v1.CompareResponse) and result.HasField("baseline_input"):
        samples = zip(result.scorers, (result.input, result.baseline_input))
        return "\n".join(
            f"{_plain(each.name)}: {_row_counts(each, read)}" for each, read in samples
        )
    if getattr(result, "classes", None):
        return f"{result.input.row_count:,} rows of {len(result.classes)} classes"
    return _row_counts(result, result.input)


def _add_legend(result: Any, ax: Any, **place: Any) -> None:
    ax.legend(title=_counts(result), fontsize="small", title_fontsize="small", **place)


def _row_name(item: Any, has_several_classes: bool) -> str:
    if isinstance(item, v1.Figure):
        return _title(item.name)
    rows = item.positive_count + item.negative_count
    if has_several_classes:
        return f"{_plain(item.name)} ({rows:,} rows)"
    return _plain(item.name) + (f" ({item.positive_count:,} of {rows:,} positive)" if rows else "")


def _draw_intervals(result: Any, kind: str, ax: Any) -> Any:
    items = list(getattr(result, "figures" if kind == "intervals" else kind))
    figures = [item.figure for item in items] if kind == "scorers" else items
    ax = _axes(ax, 1.7 + 0.4 * len(items))
    for field, shift, style in (
        ("guaranteed", 0, {"linewidth": 3}),
        ("delong" if kind in _PARTS else "approximate", 0.2, {"color": "gray", "ls": "dashed"}),
    ):
        bounds = {
            place + shift: getattr(figure, field)
            for place, figure in enumerate(figures)
            if figure.HasField(field)
        }
        if bounds:
            ends = [[getattr(each, end) for each in bounds.values()] for end in ("lower", "upper")]
            label = " or ".join(dict.fromkeys(map(_interval_name, bounds.values())))
            ax.hlines(list(bounds), *ends, label=_title(label), **style)
    values = [
        math.nan if kind in _PARTS and not each.HasField("value") else each.value
        for each in figures
    ]
    ax.plot(values, range(len(items)), "ko", markersize=4, label="On these rows")
    has_several_classes = kind != "classes" and bool(getattr(result, "classes", None))
    ax.set_yticks(range(len(items)), [_row_name(item, has_several_classes) for item in items])
    ax.set_ylim(len(items) - 0.4, -0.6)
    if kind == "segments":
        ax.set_ylabel(_plain(result.input.by))
    _label_interval_axis(result, kind, ax)
    _add_legend(result, ax, loc="lower center", bbox_to_anchor=(0.5, 1), ncol=2, frameon=False)
    return ax


def _label_interval_axis(result: Any, kind: str, ax: Any) -> None:
    first = result.figures[0]
    if kind == "scorers":
        ax.set_xlabel(_title(result.scorers[0].figure.name))
        return
    if isinstance(result, v1.CompareResponse):
        name = result.scorers[0].figure.name
        ax.set_xlabel(_plain(f"Difference in {name}: {result.score_a} minus {result.score_b}"))
        ax.axvline(0, color="black", linewidth=0.8)
    elif kind == "intervals":
        ax.set_xlabel("Value")
        return
    elif kind == "segments":
        ax.set_xlabel(_title(first.name))
    else:  # The first figure is a mean over the folds or the classes, and is named so.
        ax.set_xlabel("AUC" if first.id == "auc" else _title(first.id))
    if first.HasField("gate") and kind in ("intervals", "segments"):
        limit = first.gate.threshold + 0.0
        ax.axvline(limit, color="tab:red", linestyle="dotted", label=f"Limit of {limit:g}")


def _draw_curves(curves: Sequence[tuple[str, Any]], x: str, y: str, bands: bool, ax: Any) -> Any:
    if not any(curve.points for _, curve in curves):
        raise InvalidArgumentError("this result has no curve; ask for one with curve=True")
    ax = _axes(ax, 6)
    for index, (label, curve) in enumerate(curves):
        line, edges = (
            [[getattr(point, axis) for point in points] for axis in (x, y)]
            for points in (curve.points, [*curve.lower, *curve.upper[::-1]])
        )
        (drawn,) = ax.plot(*line, label=label, linestyle=_DASHES[index % len(_DASHES)])
        if bands and curve.lower:
            band = " Guaranteed band, for the whole curve" if len(curves) == 1 else None
            if len(curves) == index + 1 > 1:
                band = " Guaranteed bands, for all curves at once"
            ax.fill(*edges, color=drawn.get_color(), alpha=0.2, linewidth=0, label=band)
    ax.set(xlim=(0, 1), ylim=(0, 1.01), aspect="equal")
    return ax


def _roc_curves(result: Any) -> list[tuple[str, Any]]:
    if isinstance(result, v1.EvaluateResponse):
        return [(_legend_of(result.input.scores[0], _figure(result, "auc")), result.curve)]
    curves = []
    for scorer in result.scorers:
        # If another figure is compared, the AUC has no interval.
        is_auc = scorer.figure.id == "auc"
        auc = scorer.figure if is_auc else v1.Figure(name="AUC", value=scorer.auc)
        curves.append((_legend_of(scorer.name, auc), scorer.curve))
    return curves


def _draw_roc(result: Any, bands: bool, ax: Any) -> Any:
    ax = _draw_curves(_roc_curves(result), "fpr", "tpr", bands, ax)
    ax.plot([0, 1], [0, 1], label=" Guessing", **_REFERENCE)
    ax.set(xlabel="1 − specificity", ylabel="Sensitivity")
    _add_legend(result, ax, loc="lower right")
    return ax


def _draw_precision_recall(result: Any, bands: bool, ax: Any) -> Any:
    label = _legend_of(result.input.scores[0], _figure(result, "average_precision"))
    ax = _draw_curves([(label, result.precision_recall)], "recall", "precision", bands, ax)
    prevalence = result.precision_recall.prevalence
    ax.axhline(prevalence, label=f" Guessing, at a prevalence of {prevalence:.1%}", **_REFERENCE)
    ax.set(xlabel="Sensitivity (recall)", ylabel="Precision")
    _add_legend(result, ax)
    return ax


def _draw_calibration(result: Any, bands: bool, ax: Any) -> Any:
    bins = result.calibration.bins
    if not bins:
        raise InvalidArgumentError("this result has no bins; ask for them with calibration=True")
    ax = _axes(ax, 6)
    predicted = [each.mean_prediction for each in bins]
    observed = [each.observed_rate.value for each in bins]
    label = _legend_of(result.input.scores[0], _figure(result, "observed_over_expected"))
    (dots,) = ax.plot(predicted, observed, "o", markersize=5, label=label)
    top = max(predicted + observed)
    bounds = [(each.mean_prediction, _best_bound(each.observed_rate)) for each in bins]
    lines = [(at, bound.lower, bound.upper) for at, bound in bounds if bound is not None]
    if bands and lines:
        name = next(_interval_name(bound) for _, bound in bounds if bound is not None)
        ax.vlines(*zip(*lines), color=dots.get_color(), label=f" Upright: {name}s")
        top = max(top, *(upper for _, _, upper in lines))
    if result.calibration.by_grade:
        for each, point in zip(bins, zip(predicted, observed)):
            ax.annotate(_plain(each.name), point, (6, -4), textcoords="offset points", size="small")
    ax.plot([0, 1], [0, 1], label=" Perfect calibration", **_REFERENCE)
    limits = (0, min(1, 1.08 * top) or 1)
    ax.set(xlim=limits, ylim=limits, aspect="equal")
    ax.set(xlabel="Mean predicted probability", ylabel="Observed rate")
    _add_legend(result, ax)
    return ax


def _draw_decision_curve(result: Any, bands: bool, ax: Any) -> Any:
    is_comparison = isinstance(result, v1.CompareResponse)
    curves = (
        [(scorer.name, scorer.decision_curve) for scorer in result.scorers]
        if is_comparison
        else [(result.input.scores[0], result.decision_curve)]
    )
    first_name, first = curves[0]
    if not first:
        raise InvalidArgumentError(
            "this result has no decision curve; ask for one with a threshold, as in net_benefit=0.2"
        )
    ax = _axes(ax)
    top, lowest_bound = max(1e-3, *(point.treat_all for point in first)), 0.0
    for index, (name, points) in enumerate(curves):
        line = [[point.threshold for point in points], [point.net_benefit for point in points]]
        style = _DASHES[index % len(_DASHES)]
        (drawn,) = ax.plot(*line, label=_legend_of(name, None), linestyle=style)
        top = max(top, *line[1])
        bounded = [point for point in points if bands and point.HasField("guaranteed")]
        if bounded:
            lines = [(at.threshold, at.guaranteed.lower, at.guaranteed.upper) for at in bounded]
            label = f" Upright: {_interval_name(bounded[0].guaranteed)}" if index == 0 else None
            ax.vlines(*zip(*lines), color=drawn.get_color(), label=label)
            top = max(top, *(upper for _, _, upper in lines))
            lowest_bound = min(lowest_bound, *(lower for _, lower, _ in lines))
    whose = f" in {_plain(first_name)}" * (is_comparison and result.HasField("baseline_input"))
    treat_all = [[point.threshold for point in first], [point.treat_all for point in first]]
    ax.plot(*treat_all, label=" Treating all" + whose, **_REFERENCE)
    ax.axhline(0, color="black", linewidth=0.8, label=" Treating none")
    # Treating all falls without end, and how far below zero it lies decides nothing.
    ax.set_ylim(max(-top, min(lowest_bound, -top / 8)), 1.08 * top)
    ax.set(xlim=(0, None), xlabel="Threshold probability", ylabel="Net benefit")
    _add_legend(result, ax)
    return ax


def plot_result(result: Any, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any:
    """Draws one view of the result, and returns the axes.

    The curves are "roc", "precision_recall", "calibration" and "decision_curve". `bands=False`
    leaves out their bands and upright intervals. Intervals side by side are "intervals",
    "segments", "folds", "classes" and "scorers". By default it draws the segments, folds or classes
    if there are any, and else the ROC curve if there is one.
    """
    parts = [part for part in _PARTS if getattr(result, part, None)]
    has_curve = any(curve.points for _, curve in _roc_curves(result))
    kind = kind or (parts[0] if parts else "roc" if has_curve else "intervals")
    curves = {"roc": _draw_roc, "decision_curve": _draw_decision_curve}
    intervals = ["intervals", *parts]
    if isinstance(result, v1.CompareResponse):
        intervals.append("scorers")
    else:
        curves.update(precision_recall=_draw_precision_recall, calibration=_draw_calibration)
    if kind in curves:
        return curves[kind](result, bands, ax)
    if kind in intervals:
        return _draw_intervals(result, kind, ax)
    raise InvalidArgumentError(
        f"this result has no {kind!r} to plot; choose from {[*curves, *intervals]}"
    )


def plot_readings(rows: Sequence[Row], ax: Any = None) -> Any:
    if not rows:
        raise InvalidArgumentError("the monitor has no readings yet")
    ax = _axes(ax)

    def column(name: str) -> list[Any]:
        return [row.get(name, math.nan) for row in rows]

    times = column("window_start")
    ax.vlines(times, column("window_lower"), column("window_upper"), color="gray", linewidth=1)
    ax.plot(times, column("window_auc"), "k.", label="Each window")
    ax.fill_between(times, column("recent_lower"), column("recent_upper"), alpha=0.2)
    ax.plot(times, column("recent_auc"), label="Recent AUC")
    if any(column("floor")):
        ax.plot(times, column("floor"), color="tab:red", linestyle="dashed", label="Floor")
    if alarms := sorted({row["alarm_time"] for row in rows if row["alarm"]} - {None}):
        ax.plot(alarms, [rows[-1]["floor"]] * len(alarms), "rX", markersize=10, label="Alarm")
    ax.set_ylabel("AUC, with guaranteed intervals")
    ax.tick_params(axis="x", labelrotation=30)
    ax.legend()
    return ax
