"""Files that are easy to misread, and tables in several parts."""

import gzip
import io
import json
import tarfile

import numpy as np
import openpyxl
import pytest

from support.programs import DATA

FAULTS = DATA / "faults"
ROWS = [(0, 0.1), (0, 0.4), (1, 0.35), (1, 0.8), (0, 0.2), (1, 0.7), (0, 0.75), (1, 0.9)]


def lines(rows, header="label,score"):
    return "".join(f"{','.join(map(str, row))}\n" for row in [[header], *rows] if row != [""])


@pytest.mark.parametrize(
    "name, flags, auc, warning",
    [
        ("dot_label_missing.csv", "--drop-missing --positive 1", 13 / 16, None),
        ("label_trailing_period.csv", "--positive >50K", 13 / 16, None),
        ("label_escaped_return.xlsx", "--positive bad", 0.79714286, None),
        ("single_quoted_label.csv", "--positive 1", 13 / 16, None),
        ("spark_backslash_quote.csv", "", 13 / 16, None),
        ("header_repeated.csv", "", 13 / 16, "Line 10 repeats the header"),
        ("chart_sheet_first.xlsx", "", 0.79714286, None),
    ],
)
def test_an_untidy_file_gives_the_right_auc(rankbound, name, flags, auc, warning):
    result = rankbound("evaluate", FAULTS / name, "--json", *flags.split()).json()
    assert result["auc"] == pytest.approx(auc)
    assert [warning in each for each in result["warnings"]] == [True] * bool(warning)


@pytest.mark.parametrize(
    "name, flags, auc",
    [
        ("label_minus9.tsv", "--label PHENO --positive 2 --missing-value -9 --drop-missing", 0.855),
        ("fold_na.csv", "--fold fold --drop-missing", 0.836),
        ("spark_vector.jsonl", "", 0.784),
        ("same_column_twice.csv", "--score decile", 0.896),
        (
            "class_none.csv",
            "--class-score None=p0 --class-score Mild=p1 --class-score Severe=p2",
            0.904,
        ),
    ],
)
def test_an_export_of_another_program_gives_the_right_auc(rankbound, name, flags, auc):
    result = rankbound("evaluate", FAULTS / name, "--json", *flags.split()).json()
    assert round(result["auc"], 3) == auc


def test_two_columns_that_could_be_the_label_stop_the_command(rankbound):
    done = rankbound("evaluate", FAULTS / "predicted_class_named_label.csv", status=2)
    assert "--label Label or --label target" in done.stderr


def test_text_without_a_header_is_trained_on(rankbound):
    flags = ("--label", "3", "--positive", "'return'", "--holdout", "0.3", "--json")
    run = rankbound("train", FAULTS / "headerless_all_text.csv", *flags).json()
    assert run["certificate"]["holdout_auc"] == 1


def test_a_date_is_a_number_in_any_spelling(rankbound):
    table = FAULTS / "date_feature.csv"
    flags = ("--regularization", "0.01", "--holdout", "0.3", "--out", "m.json", "--json")
    run = rankbound("train", table, *flags).json()
    assert run["certificate"]["holdout_auc"] == pytest.approx(0.875, abs=0.005)
    rankbound("verify", "m.json", table)
    dates = "opened,b\n2023-04-03,0\n20230403,0\n3 Apr 2023,0\n03/04/2023,0\n"
    assert (
        "--time-format day-first"
        in rankbound("predict", "m.json", "-", stdin=dates, status=2).stderr
    )
    scores = rankbound("predict", "m.json", "-", "--time-format", "day-first", stdin=dates).stdout
    assert len(set(scores.split()[1:])) == 1


def test_predict_gives_one_score_for_each_row(rankbound, tmp_path):
    book = openpyxl.Workbook()
    for row in [("a", "b"), (1, 2), (), (3, 4)]:
        book.active.append(row)
    book.save(tmp_path / "rows.xlsx")
    (tmp_path / "short.csv").write_text("a,b\n1,2\n0\n3,4\n\n")
    for table in (FAULTS / "predict_all_missing_row.csv", "rows.xlsx", "short.csv"):
        done = rankbound("predict", FAULTS / "two_features.json", table, "--drop-missing")
        assert done.stdout.split() == ["score", "21", "0", "43"]


def test_libsvm_that_counts_from_zero_is_caught(rankbound, tmp_path):
    draw = np.random.default_rng(1)
    rows = [(row % 2, draw.normal(size=3) + row % 2) for row in range(200)]
    for first in (0, 1):
        text = (f"{y} " + " ".join(f"{k}:{v}" for k, v in enumerate(x, first)) for y, x in rows)
        (tmp_path / f"from{first}.svm").write_text("\n".join(text))
    rankbound("train", "from1.svm", "--learner", "svm", "--out", "m.json")
    assert "columns" not in rankbound("predict", "m.json", "from1.svm").stderr
    assert "columns 0 to 2" in rankbound("predict", "m.json", "from0.svm").stderr


def test_a_label_map_also_reads_the_holdout_file(rankbound, tmp_path):
    draw = np.random.default_rng(1)
    for name, words in [("train.csv", ("None", "bad")), ("test.csv", ("None", "Charged Off"))]:
        rows = [(words[row % 2], draw.normal() + 3 * (row % 2)) for row in range(200)]
        (tmp_path / name).write_text(lines(rows, "label,x"))
    train = (
        "train",
        "train.csv",
        "--holdout-file",
        "test.csv",
        "--positive",
        "bad",
        "--out",
        "m.json",
    )
    assert "--label-map" in rankbound(*train, status=2).stderr
    run = rankbound(*train, "--label-map", "None=good", "--label-map", "charged off=bad", "--json")
    assert run.json()["certificate"]["positive_count"] == 100
    rankbound("verify", "m.json", "train.csv", "--holdout-file", "test.csv")


def test_segments_are_joined_or_draw_a_warning(rankbound):
    parts = ["1", "1.0", "True", "'1'", "North", "north.", "North", "north."]
    table = lines([(*row, part) for row, part in zip(ROWS, parts)], "label,score,area")
    result = rankbound("evaluate", "-", "--by", "area", "--json", stdin=table).json()
    assert [segment["name"] for segment in result["segments"]] == ["1", "North", "north."]
    assert '"North" and "north."' in result["warnings"][0]


def test_several_files_or_a_directory_are_one_table(rankbound, server, tmp_path):
    parts = tmp_path / "scores"
    (parts / "day=2").mkdir(parents=True)
    (parts / "a.csv").write_text(lines(ROWS[:3]))
    (parts / "b.csv.gz").write_bytes(
        gzip.compress(lines([r[::-1] for r in ROWS[3:6]], "score,label").encode())
    )
    (parts / "c.csv").write_text("label,score\n")
    (parts / "day=2/d.json").write_text(
        "\n".join(json.dumps({"label": y, "score": s}) for y, s in ROWS[6:])
    )
    (parts / "_SUCCESS").touch()
    (parts / ".a.csv.crc").write_bytes(bytes(8))
    files = sorted(parts.rglob("[a-d].*"))
    for arguments in (["scores"], files, ["scores", *server.flags]):
        assert rankbound("evaluate", *arguments, "--json").json()["auc"] == 13 / 16
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
        tar.add(parts, "scores")
    assert server.http("POST", "/v1/evaluate", archive.getvalue())["auc"] == 13 / 16

    (parts / "e.csv").write_text("label,score\n1,0.5\n0,high\n")
    assert 'in "e.csv": line 3' in rankbound("evaluate", "scores", status=2).stderr
    (parts / "e.csv").write_text("label,points\n1,0.5\n")
    assert (
        'in "e.csv": there is no column "score"' in rankbound("evaluate", "scores", status=2).stderr
    )
    assert "twice" in rankbound("evaluate", files[0], "scores", status=2).stderr
    (parts / "_delta_log").mkdir()
    assert "deleted rows" in rankbound("evaluate", "scores", status=2).stderr


def test_a_model_of_several_files_verifies(rankbound, tmp_path):
    header, *rows = (DATA / "uci/ionosphere.csv").read_text().splitlines(keepends=True)
    (tmp_path / "a.csv").write_text(header + "".join(rows[:200]))
    (tmp_path / "b.csv").write_text("".join(rows[200:]))
    flags = ("--label", "Class", "--positive", "good", "--learner", "svm", "--json")
    whole = rankbound("train", DATA / "uci/ionosphere.csv", *flags).json()["certificate"]
    parts = rankbound("train", "a.csv", "b.csv", *flags, "--out", "m.json").json()["certificate"]
    assert parts["model_digest"] == whole["model_digest"]
    rankbound("verify", "m.json", "a.csv", "b.csv")


@pytest.mark.parametrize("flag", ["--max-segments", "--max-columns", "--max-rows"])
def test_a_limit_that_an_error_names_can_be_set(rankbound, flag):
    table = lines([(*row, place // 2) for place, row in enumerate(ROWS)], "label,score,part")
    evaluate = ("evaluate", "-", "--by", "part", flag)
    assert flag in rankbound(*evaluate, "2", stdin=table, status=3).stderr
    rankbound(*evaluate, "8", stdin=table)


def test_a_monitor_knows_its_segments_and_times_in_other_spellings(rankbound, server):
    def push(time, kinds, *flags, status=0):
        table = lines([(*row, time, kinds[row[1] > 0.5]) for row in ROWS], "label,score,time,kind")
        command = ("monitor", "push", "spellings", "-", "--by", "kind", *flags, *server.flags)
        return rankbound(*command, stdin=table, status=status).stderr

    rankbound("monitor", "create", "spellings", "--max-segments", "3", *server.flags)
    push("13/03/2025 10:00", ("7", "North"))
    assert "--time-format" in push("12/03/2025 10:00", ("7", "7"), status=2)
    assert "1970" in push("45729", ("7", "7"), status=2)
    warnings = push("45729", ("7.0", "north"), "--time-format", "spreadsheet")
    assert '"north" is kept apart from the monitor\'s "North"' in warnings
    shown = rankbound("monitor", "show", "spellings", "--json", *server.flags).json()
    assert sorted(each["segment"] for each in shown["segments"]) == ["7", "North", "north"]
