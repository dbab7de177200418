"""Plots of results. matplotlib is imported only when one is drawn."""

import math
from collections.abc import Sequence
from typing import Any

from . import v1
from ._frames import Row, rows_of
from .errors import InvalidArgumentError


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


def _draw_intervals(rows: Sequence[Row], value: str, ax: Any) -> Any:
    ax = _axes(ax, 1.4 + 0.4 * len(rows))
    places = range(len(rows))
    for prefix, shift, style in (
        ("", 0, {"label": "Guaranteed", "linewidth": 3}),
        ("approximate_", 0.2, {"label": "Approximate", "color": "gray", "linestyle": "dashed"}),
    ):
        ends = [[row[prefix + end] for row in rows] for end in ("lower", "upper")]
        if not all(map(math.isnan, ends[0])):
            ax.hlines([place + shift for place in places], *ends, **style)
    ax.plot([row[value] for row in rows], places, "ko", markersize=4, label="On these rows")
    ax.set_yticks(places, [_plain(row["name"]) for row in rows])
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=3, frameon=False)
    return ax


def _draw_curves(curves: dict[str, Any], x: str, y: str, ax: Any) -> Any:
    if not any(curve.points for curve in curves.values()):
        raise InvalidArgumentError("this result has no curve; ask for one with curve=True")
    ax = _axes(ax)
    for name, curve in curves.items():
        line, edges = (
            [[getattr(point, axis) for point in points] for axis in (x, y)]
            for points in (curve.points, [*curve.lower, *curve.upper[::-1]])
        )
        (drawn,) = ax.plot(*line)
        ax.fill(*edges, color=drawn.get_color(), alpha=0.2, linewidth=0)
        drawn.set_label(" " + _plain(name) + (", with its guaranteed band" if curve.lower else ""))
    ax.set(xlim=(0, 1), ylim=(0, 1.01), aspect="equal")
    ax.legend()
    return ax


def plot_result(result: Any, kind: str | None = None, *, ax: Any = None) -> Any:
    """Draws "intervals", "roc", "precision_recall", "segments", "folds", "classes" or "scorers".

    By default it is the segments, folds or classes if there are any, and else the ROC curve if
    there is one. Returns the axes.
    """
    is_comparison = isinstance(result, v1.CompareResponse)
    curves = (
        {scorer.name: scorer.curve for scorer in result.scorers}
        if is_comparison
        else {result.input.scores[0]: result.curve}
    )
    parts = [part for part in ("segments", "folds", "classes") if getattr(result, part, None)]
    has_curve = any(curve.points for curve in curves.values())
    kind = kind or (parts[0] if parts else "roc" if has_curve else "intervals")
    if kind == "roc":
        ax = _draw_curves(curves, "fpr", "tpr", ax)
        ax.plot([0, 1], [0, 1], color="gray", linestyle="dotted")
        ax.set(xlabel="1 − specificity", ylabel="Sensitivity")
    elif kind == "precision_recall" and not is_comparison:
        ax = _draw_curves(dict.fromkeys(curves, result.precision_recall), "recall", "precision", ax)
        ax.set(xlabel="Sensitivity (recall)", ylabel="Precision")
    elif kind == "intervals":
        ax = _draw_intervals(rows_of(result, "figures"), "value", ax)
    elif kind in parts or (kind == "scorers" and is_comparison):
        ax = _draw_intervals(rows_of(result, kind), "auc" if kind == "scorers" else "value", ax)
        ax.set_xlabel(result.figures[0].name if kind == "segments" else "AUC")
    else:
        raise InvalidArgumentError(f"this result has no {kind!r} to plot")
    return ax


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
