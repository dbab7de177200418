"""Frames, arrays and directories must be read as the same table in a file is."""

import datetime
import io
import tarfile
import zipfile

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

RANDOM = np.random.default_rng(5)
X = RANDOM.normal(size=(240, 2))
Y = (X[:, 0] + RANDOM.normal(size=240) > 0).astype(int)
SCORE = 1 / (1 + np.exp(-X[:, 0]))
AUC = pytest.approx(roc_auc_score(Y, SCORE))
CLASSES = RANDOM.integers(0, 3, 240)
ODDS = np.exp(RANDOM.normal(size=(240, 3)) + np.eye(3)[CLASSES])
SHARES = ODDS / ODDS.sum(axis=1, keepdims=True)
WORDS = np.array(["low", "medium", "high"])


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


def csv_of(rows):
    return "label,score\n" + "".join(f"{y},{p}\n" for y, p in zip(Y[rows], SCORE[rows]))


def write_tree(home, files):
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    return home


def archives_of(home):
    tar, zip = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        archive.add(home, "export")
    with zipfile.ZipFile(zip, "w") as archive:
        for path in sorted(home.rglob("*")):
            archive.write(path, path.relative_to(home))
    return tar.getvalue(), zip.getvalue()


@pytest.mark.parametrize("type", [np.float16, np.float32])
@pytest.mark.parametrize("target", [{"min_specificity": 0.7}, {"threshold": 0.7}])
def test_a_printed_rule_does_to_narrow_floats_what_it_says(rb, type, target):
    for score in (np.round(SCORE, 1).astype(type), (1 - 1e-6 * (1 - SCORE)).astype(np.float32)):
        cutoff = rb.evaluate(Y, score, independent_rows=True, **target).cutoffs[0]
        _, sign, number = cutoff.rule.split()
        flagged = score >= float(number) if sign == ">=" else score > float(number)
        assert (cutoff.true_positives, cutoff.false_positives) == (
            flagged[Y == 1].sum(),
            flagged[Y == 0].sum(),
        )


@pytest.mark.parametrize("form", ["{}", "p_{}", "P({})", "{} share"])
def test_probabilities_go_by_the_names_of_their_columns(rb, pandas, form):
    frame = pandas.DataFrame(SHARES, columns=[form.format(word) for word in WORDS])
    right = roc_auc_score(CLASSES, SHARES, multi_class="ovo")
    assert rb.evaluate(WORDS[CLASSES], frame).auc == pytest.approx(right)


def test_probabilities_with_no_such_names_go_by_their_order(rb, pandas):
    right = pytest.approx(roc_auc_score(CLASSES, SHARES, multi_class="ovo"))
    for names in (None, ["p0", "p1", "p2"], list("abc")):
        assert rb.evaluate(CLASSES + 1, pandas.DataFrame(SHARES, columns=names)).auc == right
    assert rb.evaluate(CLASSES + 0.0, pandas.DataFrame(SHARES)[[2, 0, 1]]).auc == right
    with pytest.raises(ValueError, match="only some of the classes"):
        rb.evaluate(WORDS[CLASSES], pandas.DataFrame(SHARES, columns=["low", "mid", "high"]))


def test_an_ordered_categorical_is_a_grade(rb, pandas):
    places = (3 * SCORE).astype(int)
    grade = pandas.Categorical.from_codes(places, WORDS, ordered=True)
    for score in (grade, pandas.cut(pandas.Series(SCORE), [0, 1 / 3, 2 / 3, 1])):
        assert rb.evaluate(Y, score).auc == pytest.approx(roc_auc_score(Y, places))
    assert list(rb.evaluate(Y, grade).input.grades) == list(WORDS)
    with pytest.raises(ValueError, match="is not a number"):
        rb.evaluate(Y, grade.as_unordered())


def test_a_zoned_date_keeps_its_own_month(rb, pandas):
    days = pandas.to_datetime(np.where(Y == X[:, 1].round(), "2025-01-01", "2025-02-01"))
    zones = ("Europe/Berlin", "dateutil/Asia/Tokyo", datetime.timezone(datetime.timedelta(hours=5)))
    for zone in zones:
        frame = pandas.DataFrame({"label": Y, "score": SCORE, "day": days.tz_localize(zone)})
        segments = rb.evaluate(data=frame, by="day:month").segments
        assert [segment.name for segment in segments] == ["2025-01", "2025-02"]


def test_a_mixed_column_is_read_as_its_text_would_be(rb):
    cells = [7, "7", 7.0, b"7", None, np.nan, "north", datetime.date(2025, 1, 1)] * 30
    segments = rb.evaluate(Y, SCORE, by=cells).segments
    sizes = {each.name: each.positive_count + each.negative_count for each in segments}
    assert sizes == {"7": 120, "": 60, "north": 30, "2025-01-01": 30}


def test_columns_of_one_name_must_agree(rb, pandas):
    frame = pandas.DataFrame(np.c_[Y, SCORE, SCORE], columns=["label", "score", "score"])
    assert rb.evaluate(data=frame).auc == AUC
    frame.iloc[6, 2] = 2
    for data in (frame, frame.to_csv(index=False).encode()):
        with pytest.raises(ValueError, match='line [78]: 2 columns are named "score"'):
            rb.evaluate(data=data)


def test_only_columns_that_may_be_used_are_sent(rb):
    class Untouchable:
        def __array__(self, *_, **__):
            raise AssertionError("a column that nobody needs was converted")

    table = {"Y True": Y, "p": SCORE, "Home Town": Y[::-1], "picture": Untouchable()}
    assert len(rb.evaluate(y_score="P", data=table, by="home_town").segments) == 2


def test_a_matrix_has_one_digest_in_either_order(rb):
    wide = RANDOM.normal(size=(5000, 40))
    pieces = [b"".join(rb._tables.table_pieces(each)) for each in (wide, np.asfortranarray(wide))]
    assert pieces[0] == pieces[1]


@pytest.mark.parametrize("code", [-9, -1, 99])
def test_a_code_for_a_missing_label_is_no_negative(rb, code):
    labels = np.where(np.arange(240) < 40, code, Y + 1)
    with pytest.raises(ValueError, match=f"holds {code}, .*missing_values="):
        rb.evaluate(labels, SCORE, positive=2)
    result = rb.evaluate(labels, SCORE, positive=2, missing_values=[code], drop_missing=True)
    assert result.auc == pytest.approx(roc_auc_score(Y[40:], SCORE[40:]))
    as_class = rb.evaluate(labels, SCORE, positive=2, label_map={code: "other"})
    assert as_class.auc == pytest.approx(roc_auc_score(labels == 2, SCORE))


def test_a_class_may_be_called_none(rb):
    names = np.array(["None", "Mild", "Severe"])
    result = rb.evaluate(names[CLASSES], dict(zip(names, SHARES.T)))
    assert result.auc == pytest.approx(roc_auc_score(CLASSES, SHARES, multi_class="ovo"))


def test_every_entrance_reads_partitions_and_skips_hidden_files(rb, rankbound, tmp_path):
    long_name = f"part-{'0' * 100}.csv"
    files = {
        f"year=2025/region=New%20York/{long_name}": csv_of(slice(0, 100)),
        "year=2025/region=__HIVE_DEFAULT_PARTITION__/part-0.csv": csv_of(slice(100, 240)),
        "_temporary/0/part-0.csv": csv_of(slice(0, 50)),
        "year=2025/.ipynb_checkpoints/part-0.csv": csv_of(slice(0, 50)),
        "_committed_17": "{}",
    }
    home = write_tree(tmp_path / "table", files)
    results = [
        rb.evaluate(data=data, by="region", where="year=2025").to_dict()
        for data in (home, *archives_of(home))
    ]
    results.append(rankbound("evaluate", home, "--by", "region", "--json").json())
    for result in results:
        assert result["auc"] == AUC
        assert {each.get("name", ""): each["auc"] for each in result["segments"]} == {
            "New York": pytest.approx(roc_auc_score(Y[:100], SCORE[:100])),
            "": pytest.approx(roc_auc_score(Y[100:], SCORE[100:])),
        }


def test_a_hidden_name_is_read_if_it_is_asked_for(rankbound, tmp_path):
    write_tree(tmp_path, {"_a.csv": csv_of(slice(0, 100)), "b.csv": csv_of(slice(100, 240))})
    assert rankbound("evaluate", "_a.csv", "b.csv", "--json").json()["auc"] == AUC


@pytest.mark.parametrize("log", ["_delta_log/0.json", ".hoodie/a", "metadata/1-a.metadata.json"])
def test_no_part_of_a_versioned_table_is_read(rb, rankbound, tmp_path, log):
    parts = {f"data/day=1/part-{each}.csv": csv_of(slice(None)) for each in (0, 1)}
    home = write_tree(tmp_path / "lake" / "table", {log: "{}", **parts})
    directories = (home.parent, home, home / "data", home / "data" / "day=1")
    for data in (*directories, *archives_of(home)):
        with pytest.raises(ValueError, match="versioned table"):
            rb.evaluate(data=data)
    for paths in (*([each] for each in directories), [home / name for name in parts]):
        assert "versioned table" in rankbound("evaluate", *paths, status=2).stderr


def test_compare_takes_a_list_of_names(rb):
    table = {"y": Y, "new": SCORE, "old": X[:, 1] + X[:, 0]}
    listed = rb.compare("y", ["new", "old"], data=table)
    assert listed.difference == rb.compare("y", "new", "old", data=table).difference > 0


def test_folds_are_counted_as_scikit_learn_counts_them(rb):
    results = [
        rb.cross_validate(LogisticRegression(), X, Y, cv=cv, random_state=np.int64(1))
        for cv in (5, None, np.int64(5))
    ]
    assert results[0] == results[1] == results[2]


def test_the_ranker_takes_sample_weight(rb):
    weight = np.where(X[:, 1] > 0, 1.0, 5.0)
    ranker = rb.Ranker(regularization=0.1, random_state=0)
    plain = ranker.fit(X, Y).decision_function(X)
    weighted = ranker.fit(X, Y, sample_weight=weight).decision_function(X)
    assert not np.allclose(weighted, plain)
    assert not ranker.certificate_.ListFields() and "no cap" in ranker.summary_
    ranker.set_params(options={"max_weight": 5}).fit(X, Y, weight=weight)
    assert np.array_equal(ranker.decision_function(X), weighted)
    assert ranker.certificate_.auc_lower_bound > 0
    with pytest.raises(TypeError, match="sample_weights"):
        ranker.fit(X, Y, sample_weights=weight)


def test_metadata_routing_reaches_the_ranker(rb):
    sklearn = pytest.importorskip("sklearn", "1.4")
    weight = np.where(X[:, 1] > 0, 1.0, 5.0)
    ranker = rb.Ranker(regularization=0.1, random_state=0)
    right = sklearn.clone(ranker).fit(X, Y, weight=weight).decision_function(X)
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(ranker.set_fit_request(sample_weight=True))
        assert np.array_equal(pipeline.fit(X, Y, sample_weight=weight).decision_function(X), right)
