"""One sample, saved in many ways, through the real command. tests/core/table has the rest."""

import gzip
import io
import tarfile
import zipfile

import numpy as np
import pandas
import pytest

from support.programs import DATA

TRAIN = ("--label", "Class", "--positive", "malignant", "--ignore", "Id", "--kernel", "linear")


def saved(write, **options):
    file = io.BytesIO()
    write(file, **options)
    return file.getvalue()


def as_npy(frame):
    records = frame.to_records(index=False, column_dtypes={"Class": "U9", "Ward": "U9"})
    return saved(np.save, arr=records)


def as_zip(frame, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr("données/", "")
        archive.writestr("données/Zürich.csv", frame.to_csv(index=False))
        archive.writestr("__MACOSX/données/._Zürich.csv", "attributes")
    return file.getvalue()


def as_tar(frame):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w", format=tarfile.PAX_FORMAT) as tar:
        for name, part in (("Zürich", frame[:100]), ("Köln" * 40, frame[100:])):
            text = part.to_csv(index=False).encode()
            header = tarfile.TarInfo(name)
            header.size = len(text)
            tar.addfile(header, io.BytesIO(text))
    return file.getvalue()


WRITERS = {
    "european": lambda frame: frame.to_csv(sep=";", decimal=",", lineterminator="\r\n").encode(
        "cp1252"
    ),
    "utf16": lambda frame: ("Biopsies\n\n" + frame.to_csv(sep="\t", na_rep="?")).encode("utf-16"),
    "jsonl.gz": lambda frame: gzip.compress(frame.to_json(orient="records", lines=True).encode()),
    "json": lambda frame: frame.to_json(orient="records", indent=1).encode(),
    "xlsx": lambda frame: saved(frame.to_excel),
    "npy": as_npy,
    "zip": as_zip,
    "tar": as_tar,
    "utf16 without a mark": lambda frame: frame.to_csv(index=False).encode("utf-16-be"),
}


@pytest.fixture(scope="module")
def frame():
    rows = pandas.read_csv(DATA / "uci" / "breast_cancer.csv").head(240)
    return rows.assign(Ward=["Zürich", "Köln", "Bern"] * 80, Size=rows["Cell.size"] / 8)


@pytest.mark.parametrize("style", WRITERS)
def test_every_command_reads_it_as_it_reads_plain_csv(rankbound, tmp_path, frame, style):
    frame.to_csv(tmp_path / "plain", index=False)
    (tmp_path / "other").write_bytes(WRITERS[style](frame))

    def results(name):
        evaluated = rankbound("evaluate", name, *TRAIN[:4], "--score", "size", "--json").json()
        trained = rankbound("train", name, *TRAIN, "--out", f"{name}.model", "--json").json()
        scores = rankbound("predict", "plain.model", name).stdout
        return evaluated["guaranteed"], trained["certificate"]["model_digest"], scores

    assert results("plain") == results("other")


def test_a_zip_that_cannot_be_read_is_refused_with_the_cause(rankbound, tmp_path, frame):
    (tmp_path / "lzma.zip").write_bytes(as_zip(frame, zipfile.ZIP_LZMA))
    assert "(lzma)" in rankbound("evaluate", "lzma.zip", status=2).stderr
    locked = DATA / "faults" / "encrypted.zip"
    assert "is encrypted" in rankbound("evaluate", locked, status=2).stderr


def test_each_flag_reaches_the_reader(rankbound):
    text = "junk:1:2\n1:1.500\n0:2\n1:n.v.\n0:2.500\n".encode("utf-16-be")
    flags = "--encoding UTF-16BE --input-format csv --skip-lines 1 --delimiter : --header no"
    flags += " --decimal comma --missing-value n.v. --drop-missing --label 1 --score 2"
    result = rankbound("evaluate", "-", *flags.split(), "--json", stdin=text).json()
    assert (result["auc"], result["input"]["dropped_rows"]) == (0.5, 1)


@pytest.mark.parametrize(
    "flag, value, words",
    [
        ("--delimiter", "ab", "one ASCII sign"),
        ("--decimal", "dot", "point, comma"),
        ("--encoding", "ebcdic", "windows-1252"),
        ("--header", "2", "yes or no"),
        ("--category", "nothing", 'no column "nothing"'),
    ],
)
def test_a_wrong_flag_is_refused(rankbound, flag, value, words):
    refused = rankbound("evaluate", DATA / "cases" / "tiny_scores.csv", flag, value, status=2)
    assert words in refused.stderr
