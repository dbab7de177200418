"""What only pyarrow, polars or a recent scikit-learn can show. test_frames.py runs it."""

import datetime
import decimal
import tempfile
import uuid
import warnings
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_validate

import rankbound

RANDOM = np.random.default_rng(3)
X = RANDOM.normal(size=(300, 2))
Y = (X[:, 0] + RANDOM.normal(size=300) > 0).astype(int)
SCORE = 1 / (1 + np.exp(-X[:, 0]))
AUC = roc_auc_score(Y, SCORE)
WORDS = ["low", "medium", "high"]
PLACES = (3 * SCORE).astype(int)


def refusal(*arguments, **options):
    try:
        rankbound.evaluate(*arguments, **options)
    except rankbound.InvalidArgumentError as error:
        return str(error)
    raise AssertionError("it was not refused")


def through_both(table, home, **options):
    """A Parquet file as Python reads it, and as the server does."""
    pq.write_table(table, home / "table.parquet", **options)
    return home / "table.parquet", (home / "table.parquet").read_bytes()


def check_ordered_categories_are_grades(home):
    words = np.array(WORDS)[PLACES]
    frame = pd.DataFrame({"label": Y, "score": pd.Categorical(words, WORDS, ordered=True)})
    enum = pl.DataFrame({"label": Y, "score": pl.Series(words, dtype=pl.Enum(WORDS))})
    for data in (frame, enum, *through_both(pa.table(frame), home, row_group_size=7)):
        result = rankbound.evaluate(data=data, threshold_grade="high")
        assert np.isclose(result.auc, roc_auc_score(Y, PLACES)), type(data)
        assert result.cutoffs[0].true_positives == Y[PLACES == 2].sum()
    (home / "parts").mkdir()
    frame.to_parquet(home / "parts" / "a.parquet")
    turned = frame.assign(score=frame.score.cat.reorder_categories(WORDS[::-1]))
    turned.to_parquet(home / "parts" / "b.parquet")
    assert "not the same throughout" in refusal(data=home / "parts")
    chunks = pa.concat_tables([pa.table(frame), pa.table(turned)])
    assert "no single order" in refusal(data=chunks)
    for data in through_both(pa.table(frame), home, use_dictionary=False):
        assert "list them with grades=" in refusal(data=data)
        assert np.isclose(rankbound.evaluate(data=data, grades=WORDS).auc, roc_auc_score(Y, PLACES))


def check_duckdbs_intervals_are_seconds(home):
    path = Path(__file__).parent.parent / "data" / "columnar" / "duckdb_interval.parquet"
    spans = [3600, 3600.5, 2 * 86_400, 30 * 86_400]
    for data in (path, path.read_bytes()):
        segments = rankbound.evaluate(data=data, by="span").segments
        assert sorted(float(each.name) for each in segments) == spans


def check_arrays_run_through_the_parts_of_a_directory(home):
    frame = pd.DataFrame(X, columns=["a", "b"])
    for name, rows in {"a": frame[:100], "b": frame[:0], "c": frame[100:][["b", "a"]]}.items():
        rows.to_parquet(home / f"{name}.parquet")
    labels = pd.Categorical(np.where(Y, "yes", "no"))
    models = [rankbound.train(data, labels, seed=1, regularization=0.1) for data in (frame, home)]
    assert np.array_equal(models[0].predict(frame), models[1].predict(frame))


def check_int96_reaches_the_year_9999(home):
    ends = pa.array([datetime.datetime(9999, 12, 31)] * len(Y), pa.timestamp("us"))
    table = pa.table({"label": Y, "score": SCORE, "end": ends})
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    path, content = through_both(table, home, **options)
    for data in (path, content):
        assert rankbound.evaluate(data=data, by="end:year").segments[0].name == "9999"
    with mock.patch("importlib.util.find_spec", lambda name: name == "polars"):
        assert "install pyarrow" in refusal(data=path, by="end:year")


def check_periods_keep_their_names(home):
    days = pd.to_datetime(["1969-12-31", "2025-05-01", None])[PLACES]
    for unit in "DMQY":
        frame = pd.DataFrame({"label": Y, "score": SCORE, "when": days.to_period(unit)})
        right = {"", *map(str, frame.when.dropna())}
        for data in (frame, pa.table(frame), *through_both(pa.table(frame), home)):
            assert {
                each.name for each in rankbound.evaluate(data=data, by="when").segments
            } == right
    for data in through_both(pa.table(frame.assign(when=days.to_period("W"))), home):
        assert "holds periods other than" in refusal(data=data, by="when")
    with mock.patch("importlib.util.find_spec", lambda name: name == "polars"):
        assert "install pyarrow" in refusal(data=home / "table.parquet", by="when")


def check_pyarrows_streams_and_data_sets_are_collected(home):
    table = pa.table({"label": Y, "score": SCORE})
    path = through_both(table, home)[0]
    for data in (table.to_reader(), ds.dataset(path), pq.ParquetFile(path)):
        assert np.isclose(rankbound.evaluate(data=data).auc, AUC)
    assert "pass their directory" in refusal(data=[path, path])
    with path.open("rb") as file:
        assert "its path or its bytes" in refusal(data=file)


def check_rarer_types(home):
    pairs = [[1 - p, p] for p in SCORE]
    vectors = [{"type": 1, "size": None, "indices": None, "values": pair} for pair in pairs]
    exact = [decimal.Decimal(f"{p - 0.5:.50f}") for p in SCORE]
    ids = [uuid.UUID(int=row // 2).bytes for row in range(len(Y))]
    scores = (
        pa.array(pairs, pa.list_(pa.float32(), 2)),
        pa.array(pairs, pa.large_list(pa.float64())),
        pa.array(vectors),
        pa.array(exact, pa.decimal256(60, 50)),
        pa.array(SCORE).dictionary_encode(),
    )
    for score in scores:
        table = pa.table({"label": Y, "score": score, "who": pa.array(ids, pa.uuid())}).slice(3)
        for data in (table, *through_both(table, home)):
            result = rankbound.evaluate(data=data, subject="who")
            assert np.isclose(result.auc, roc_auc_score(Y[3:], SCORE[3:])), score.type
            assert result.input.subject_count == 149
    huge = pl.Series([2**100 + row // 2 for row in range(len(Y))], dtype=pl.Int128)
    objects = pl.Series([uuid.UUID(bytes=each) for each in ids], dtype=pl.Object)
    for who in (huge, objects):
        assert rankbound.evaluate(Y, SCORE, subject=who).input.subject_count == 150
    assert np.isclose(rankbound.evaluate(data=pl.LazyFrame({"y": Y, "score": SCORE})).auc, AUC)


def check_a_column_that_cannot_be_used_is_named(home):
    odd = {
        "tags": pa.array([["a"]] * len(Y)),
        "extras": pa.array([[("a", 1)]] * len(Y), pa.map_(pa.string(), pa.int8())),
        "user_id": pa.array([{"a": 1}] * len(Y)),
        "when": pa.array(Y, pa.timestamp("s", "Mars/Olympus_Mons")),
    }
    table = pa.table({"label": Y, "score": SCORE, **odd})
    for data in (table, *through_both(table, home)):
        assert np.isclose(rankbound.evaluate(data=data).auc, AUC)
        for name in odd:
            assert f'column "{name}" cannot be used' in refusal(data=data, by=f"{name}:month")
    (home / "cut.parquet").write_bytes((home / "table.parquet").read_bytes()[:-20])
    assert "cannot be read" in refusal(data=home / "cut.parquet")


def check_a_part_with_no_value_does_not_settle_a_type(home):
    frame = pd.DataFrame({"label": Y, "x": X[:, 1], "plan": np.array(WORDS, object)[PLACES]})
    frame.loc[:19, "plan"] = None
    frame[:20].assign(plan=np.nan).to_parquet(home / "a.parquet")
    frame[20:].to_parquet(home / "b.parquet")
    models = [rankbound.train(data, seed=1, regularization=0.1) for data in (frame, home)]
    assert np.array_equal(models[0].predict(frame), models[1].predict(home))


def check_large_tables_cross_batches(home):
    rows = 420_003
    label, score = RANDOM.integers(0, 2, rows), RANDOM.random(rows)
    region = np.array(["a", "a rather long name", None], object)[RANDOM.integers(0, 3, rows)]
    table = pa.table({"label": label == 1, "score": score, "region": region})
    chunks = pa.Table.from_batches(table.to_batches(7001))
    results = [
        rankbound.evaluate(data=data, by="region", report=True)
        for data in (
            table,
            chunks,
            pl.from_arrow(chunks),
            *through_both(table, home, row_group_size=70_000),
        )
    ]
    assert results[0].input.digest == results[1].input.digest
    for result in results:
        for segment in result.segments:
            is_in = region == (segment.name or None)
            assert np.isclose(segment.auc, roc_auc_score(label[is_in], score[is_in]), atol=1e-12)


def check_a_search_passes_weights_to_the_scorer(home):
    weight, split = np.where(SCORE > 0.5, 1.0, 4.0), KFold(2)
    scorer = rankbound.Scorer(max_weight=4)
    train, test = next(split.split(X))
    model = LogisticRegression().fit(X[train], Y[train], weight[train])
    right = scorer(model, X[test], Y[test], sample_weight=weight[test])
    assert right != rankbound.Scorer()(model, X[test], Y[test])
    for routing in (False, True):
        with sklearn.config_context(enable_metadata_routing=routing):
            model = LogisticRegression()
            scoring = {"bound": scorer}
            if routing:
                model.set_fit_request(sample_weight=True)
                renamed = rankbound.Scorer(max_weight=4).set_score_request(sample_weight="own")
                params = {"sample_weight": weight, "own": np.ones(len(Y))}
                found = cross_validate(model, X, Y, cv=split, scoring=renamed, params=params)
                assert found["test_score"][0] != right
                found = cross_validate(
                    model, X, Y, cv=split, scoring=scorer, params={"sample_weight": weight}
                )
                assert found["test_score"][0] == right
            search = GridSearchCV(model, {"C": [1]}, scoring=scoring, refit="bound", cv=split)
            assert search.fit(X, Y, sample_weight=weight).cv_results_["split0_test_bound"] == right
            search = GridSearchCV(model, {"C": [1]}, scoring=scorer, cv=split)
            assert search.fit(X, Y, sample_weight=weight).best_score_ > 0.5
            assert search.cv_results_["split0_test_score"] == right


if __name__ == "__main__":
    warnings.simplefilter("ignore", rankbound.InputWarning)
    for name, check in list(globals().items()):
        if name.startswith("check_"):
            with tempfile.TemporaryDirectory() as directory:
                check(Path(directory))
            print(name, "passed")
