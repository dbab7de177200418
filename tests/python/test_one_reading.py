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


@pytest.mark.parametrize("type", [np.float16, np.float32])
@pytest.mark.parametrize("is_turned", [False, True])
def test_a_threshold_that_is_one_of_the_scores_flags_that_score(rb, type, is_turned):
    score = np.round(1 - SCORE if is_turned else SCORE, 1).astype(type)
    given = list(np.unique(score)) if type is np.float16 else np.unique(score).tolist()
    result = rb.evaluate(Y, score, threshold=given, lower_is_positive=is_turned)
    flagged = [score <= each if is_turned else score >= each for each in np.unique(score)]
    assert [each.true_positives for each in result.cutoffs] == [Y[each].sum() for each in flagged]


def test_float32_scores_in_an_npy_file_tie_with_their_text(rb, tmp_path):
    score = np.round(SCORE, 1)
    records = np.rec.fromarrays([Y, score.astype(np.float32)], names="label,score")
    np.save(tmp_path / "a.npy", records)
    cutoff = rb.evaluate(data=tmp_path / "a.npy", threshold=0.7).cutoffs[0]
    assert cutoff.true_positives == Y[score >= 0.7].sum()
    np.savetxt(
        tmp_path / "b.csv", np.c_[1 - Y, score][:50], "%g", header="label score", comments=""
    )
    right = roc_auc_score(np.r_[Y, 1 - Y[:50]], np.r_[score, score[:50]])
    assert rb.evaluate(data=tmp_path).auc == pytest.approx(right)


def test_a_duration_is_its_seconds_in_a_frame_and_in_pandas_text(rb, pandas):
    seconds = np.round(4e5 * X[:, 0], 3)
    frame = pandas.DataFrame({"label": Y, "score": pandas.to_timedelta(1000 * seconds, "ms")})
    texts = frame.to_csv(index=False), frame.to_json(orient="records", date_format="iso")
    hours = [datetime.timedelta(hours=each) for each in (-30.5, 0, 50.25)]
    for data in (frame, *map(str.encode, texts)):
        result = rb.evaluate(data=data, threshold=hours)
        assert result.auc == AUC
        assert [each.true_positives for each in result.cutoffs] == [
            Y[seconds >= each.total_seconds()].sum() for each in hours
        ]


def test_of_two_named_probabilities_the_positive_one_is_the_score(rb, pandas):
    labels = np.where(Y, "bad", "good")
    frame = pandas.DataFrame({"p_bad": SCORE, "p_good": 1 - SCORE})
    assert rb.evaluate(labels, frame, positive="bad").auc == AUC
    assert rb.evaluate(labels, frame, positive="good").auc == AUC
    with pytest.raises(ValueError, match="positive="):
        rb.evaluate(labels, frame)


@pytest.mark.parametrize("classes", [(0, 1), (False, True), (-1.0, 1.0), ("no", "yes")])
def test_the_usual_positive_class_needs_no_naming_among_two_columns(rb, pandas, classes):
    frame = pandas.DataFrame({f"p_{classes[1]}": SCORE, f"p_{classes[0]}": 1 - SCORE})
    for columns in (frame, frame.iloc[:, ::-1]):
        assert rb.evaluate(np.array(classes)[Y], columns).auc == AUC


def test_notes_beside_the_parts_are_skipped_and_a_backup_draws_a_warning(rb, tmp_path):
    write_tree(tmp_path, {"a.csv": csv_of(slice(200)), "README.md": "# Scores", "Thumbs.db": "x"})
    assert rb.evaluate(data=tmp_path).input.row_count == 200
    write_tree(tmp_path, {"b.csv.tmp": csv_of(slice(200, None))})
    with pytest.warns(rb.InputWarning, match="b.csv.tmp.*unfinished copy"):
        assert rb.evaluate(data=tmp_path).auc == AUC


def test_compare_takes_a_list_of_arrays(rb):
    assert rb.compare(Y, [SCORE, X.sum(1)]) == rb.compare(Y, SCORE, X.sum(1))


@pytest.mark.parametrize("form", ["{}", "p_{}", "P({})", "{} share", "prob{}", "{}Pct"])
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
    with pytest.raises(ValueError, match="is not a number.*grades="):
        rb.evaluate(Y, grade.as_unordered())


@pytest.mark.parametrize("grades", [[5, 3, 1], ["10", "9", "8"], [1, 10, 2], [0.1, 0.5, 0.9]])
def test_grades_that_are_numbers_keep_their_stated_order(rb, pandas, grades):
    places = (3 * SCORE).astype(int)
    result = rb.evaluate(Y, pandas.Categorical.from_codes(places, grades, ordered=True))
    assert result.auc == pytest.approx(roc_auc_score(Y, places))
    assert list(result.input.grades) == ([] if 0.5 in grades else list(map(str, grades)))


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


@pytest.mark.parametrize("code", [-9, -1, 8, 88, 98, 99, 255])
def test_a_code_for_a_missing_label_is_no_negative(rb, code):
    labels = np.where(np.arange(240) < 40, code, Y + 1)
    with pytest.raises(ValueError, match=f"holds {code}, .*missing_values="):
        rb.evaluate(labels, SCORE, positive=2)
    result = rb.evaluate(labels, SCORE, positive=2, missing_values=[code], drop_missing=True)
    assert result.auc == pytest.approx(roc_auc_score(Y[40:], SCORE[40:]))
    as_class = rb.evaluate(labels, SCORE, positive=2, label_map={code: "other"})
    assert as_class.auc == pytest.approx(roc_auc_score(labels == 2, SCORE))


def test_digits_are_classes_and_no_codes(rb):
    digits = np.where(Y, 1, 2 + np.arange(240) % 8)
    assert rb.evaluate(digits, SCORE, positive=1).auc == AUC


def test_scikit_learns_labels_are_judged_as_any_others(rb):
    labels = np.where(np.arange(240) < 40, -9, Y)
    with pytest.raises(ValueError, match="holds -9"):
        rb.cross_validate(LogisticRegression(), X, labels, pos_label=1)
    with pytest.raises(ValueError, match="holds -9"):
        rb.Scorer(pos_label=1)(LogisticRegression().fit(X, labels), X, labels)


@pytest.mark.parametrize("mark", ["NA", "None", ".", "-1"])
def test_a_mark_for_a_missing_cell_is_no_fold(rb, mark):
    fold = [mark, "1", "2"] * 80
    with pytest.raises(ValueError, match="drop_missing=True"):
        rb.evaluate(Y, SCORE, fold=fold)
    result = rb.evaluate(Y, SCORE, fold=fold, missing_values=mark, drop_missing=True)
    assert [each.name for each in result.folds] == ["1", "2"]


def test_the_server_says_which_ids_of_a_cross_validation_are_one_subject(rb):
    ids = [f"c{row % 120}" for row in range(240)]
    shouted = ids[:120] + [each.upper() for each in ids[120:]]
    result = rb.cross_validate(LogisticRegression(), X, Y, groups=shouted, random_state=1)
    assert result.input.subject_count == 120 and result.HasField("guaranteed")
    quoted = ids[:120] + [f"'{each}'" for each in ids[120:]]
    with pytest.warns(rb.InputWarning, match="each subject in one fold"):
        result = rb.cross_validate(LogisticRegression(), X, Y, groups=quoted, random_state=1)
    assert not result.HasField("guaranteed")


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


def test_a_long_name_is_not_taken_for_a_hidden_one_nor_the_reverse(rb, tmp_path):
    files = {
        "a_" + "b" * 95 + ".csv": csv_of(slice(0, 100)),
        "c_é" + "d" * 94 + ".csv": csv_of(slice(100, 240)),
        "_temporary/" + "e" * 85 + ".csv": csv_of(slice(0, 50)),
    }
    home, tar = write_tree(tmp_path / "table", files), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        for name in files:
            archive.add(home / name, name)
    assert rb.evaluate(data=home).auc == AUC
    assert rb.evaluate(data=tar.getvalue()).auc == AUC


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


def test_compare_takes_a_frame_of_scorers(rb, pandas):
    scorers = {"new": SCORE, "old": X[:, 1] + X[:, 0]}
    assert rb.compare(Y, pandas.DataFrame(scorers)) == rb.compare(Y, scorers)


def test_the_scorer_needs_no_cap_on_its_weights(rb):
    model, weight = LogisticRegression().fit(X, Y), np.where(X[:, 1] > 0, 1.0, 5.0)
    for more in ({}, {"groups": np.arange(240) // 2}):
        capped = rb.Scorer(max_weight=5, max_subject_rows=2 if more else None)
        score = rb.Scorer()(model, X, Y, sample_weight=weight, **more)
        assert score == capped(model, X, Y, sample_weight=weight, **more) > 0.5
        assert score != rb.Scorer()(model, X, Y, **more)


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
