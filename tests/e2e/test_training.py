"""Training, as the command and as a job on a server."""

import csv
import hashlib
import os
import pty
import random
import signal
import subprocess
import time

import grpc
import pytest

from support import programs

UCI = programs.DATA / "uci"
SPAM = (UCI / "spambase.csv", "--label", "type", "--positive", "spam")
CANCER = (UCI / "breast_cancer.csv", "--label", "Class", "--positive", "malignant")
ONE_FIT = ("--regularization", "0.01")
ENDLESS = ("--steps", "100000", "--step-size", "0.01", "--kernel", "rbf")


def write_rows(path, count=300, seed=1, **extra):
    """A number and a category that both carry signal, and `extra` columns made from the row."""
    draw = random.Random(seed)
    with open(path, "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["x", "colour", *extra, "label"])
        for row in range(count):
            label = row % 2
            number = "NA" if row % 17 == 0 else round(draw.gauss(label, 1), 4)
            colour = draw.choice(["red", "blue"] if label else ["green", "blue"])
            table.writerow([number, colour, *(make(row) for make in extra.values()), label])
    return path


def terms(bound):
    return {term["name"]: term["value"] for term in bound["terms"]}


def test_the_svm_certifies_spambase_and_shows_theorem_6(rankbound):
    run = rankbound("train", *SPAM, "--learner", "svm", "--json").json()
    certificate = run["certificate"]
    assert 0.945 < certificate["auc_lower_bound"] < certificate["holdout_auc"]
    assert (certificate["positive_count"], certificate["negative_count"]) == (544, 836)
    assert "repeats-either-way" in certificate["assumption_ids"]
    assert certificate["data"]["digest"][7:] == hashlib.sha256(SPAM[0].read_bytes()).hexdigest()
    theorem, equation, pac_bayes = run["training_bounds"]
    assert (theorem["method"], equation["method"]) == ("theorem-6/1", "equation-14/1")
    assert pac_bayes["method"] == "pac-bayes/2" and not theorem["beats_chance"]
    parts = terms(theorem)
    total = parts["empirical_loss"] + parts["complexity"] + parts["confidence"]
    assert parts["error_bound"] == pytest.approx(total)


def test_the_certificate_is_what_evaluate_gives_on_the_lines_it_names(rankbound):
    run = rankbound("train", *CANCER, "--out", "m.json", "--json").json()
    held = run["certificate"]["holdout_rows"]
    listing = "".join(f"{line}\n" for line in held["lines"])
    assert held["digest"][7:] == hashlib.sha256(listing.encode()).hexdigest()
    lines = CANCER[0].read_text().splitlines()
    table = "\n".join(lines[line - 1] for line in [1, *held["lines"]])
    scores = rankbound(
        "predict", "m.json", "-", "--keep", "Class", "--keep", "Id", stdin=table
    ).stdout
    # One end of a two-sided 90% interval is a one-sided 95% bound.
    flags = (*CANCER[1:], "--confidence", "0.9", "--json")
    result = rankbound("evaluate", "-", *flags, stdin=scores).json()
    assert result["auc"] == pytest.approx(run["certificate"]["holdout_auc"], abs=1e-12)
    assert result["guaranteed"]["lower"] == pytest.approx(run["certificate"]["auc_lower_bound"])


def test_plain_output_leads_with_the_answer_and_names_the_subjects(rankbound):
    done = rankbound("train", *CANCER, "--kernel", "linear")
    assert done.stdout.startswith("With 95% confidence the true AUC, for subjects with the same")
    assert "from the training rows alone" in done.stdout and "theorem-6" not in done.stdout
    terms = rankbound("train", *CANCER, "--kernel", "linear", "--terms").stdout
    assert terms.startswith(done.stdout) and "theorem-6/1" in terms
    assert '"Id" repeats' in done.stdout and done.stderr == ""
    by_subject = rankbound("train", *CANCER, *ONE_FIT, "--subject", "Id", "--json")
    assert by_subject.stderr == ""
    assert by_subject.json()["certificate"]["method"] == "pair-bet/1"


@pytest.mark.parametrize("data, least", [(SPAM, 0.92), (CANCER, 0.85)])
def test_with_no_holdout_pac_bayes_is_the_certificate(rankbound, data, least):
    run = rankbound("train", *data, "--holdout", "0", "--kernel", "linear", "--json").json()
    certificate = run["certificate"]
    assert certificate["method"] == "pac-bayes/2" and "holdout_auc" not in certificate
    assert certificate["auc_lower_bound"] > least
    counts = certificate["data"]
    assert run["fit"]["training_rows"] == (
        counts["positive_count"] + counts["negative_count"] - counts["copy_count"]
    )


@pytest.mark.parametrize(
    "flags",
    [
        "--learner auto",
        "--kernel polynomial --loss hinge --bound-loss hinge",
        "--learner rankboost",
        "--depth 3 --rounds 30",
        "--preset sigmoid",
        "--phi best:0.7 --kernel linear --corollary-7 1,4,1,1",
        "--phi table:0,0.1,1 --kernel rbf --smoothing logistic --steps 30 --step-size 0.5",
        "--holdout 0",
        "--holdout 0 --phi polynomial:3",
        "--subject person --confidence 0.9 --seed 18446744073709551615",
        "--holdout-file other.csv",
    ],
)
def test_every_learner_makes_a_model_that_verifies(rankbound, tmp_path, flags):
    subjects = {"person": lambda row: row // 3} if "person" in flags else {}
    write_rows(tmp_path / "a.csv", **subjects)
    write_rows(tmp_path / "other.csv", seed=2)
    run = rankbound("train", "a.csv", *flags.split(), "--out", "m.json", "--json").json()
    certificate = run["certificate"]
    assert certificate["auc_lower_bound"] > 0.5
    assert ("rank_criterion" in certificate) == ("--phi" in flags or "--preset" in flags)
    if run["fit"]["settings"]["learner"] == "LEARNER_RANKBOOST":
        assert run["training_bounds"] == []
        assert "do not apply" in certificate["training_bounds_note"]
    holdout = flags.split() if "--holdout-file" in flags else []
    assert rankbound("verify", "m.json", "a.csv", *holdout).stdout.startswith("Verified")


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--label nope", '"nope"'),
        ("--label colour", "--positive"),
        ("--ignore nope", '"nope"'),
        ("--ignore x --ignore colour", "no column"),
        ("--confidence 1", "confidence"),
        ("--holdout 1", "--holdout"),
        ("--holdout nan", "--holdout"),
        ("--holdout 0 --learner rankboost", "do not apply"),
        ("--holdout 0.2 --holdout-file a.csv", "not both"),
        ("--holdout-file a.csv", "is the training file"),
        ("--learner svm --rounds 3", "--rounds does not go with"),
        ("--learner forest", "rank-ascent"),
        ("--phi table:1,0", "phi"),
        ("--out missing/m.json", "cannot write"),
    ],
)
def test_bad_input_says_what_to_do(rankbound, tmp_path, flags, words):
    write_rows(tmp_path / "a.csv")
    assert words in rankbound("train", "a.csv", *flags.split(), status=2).stderr


def test_one_class_and_a_missing_label_are_refused(rankbound):
    assert "0 negative" in rankbound("train", "-", stdin="x,label\n1,1\n2,1\n", status=2).stderr
    assert "line 3" in rankbound("train", "-", stdin="x,label\n1,1\n2,\n", status=2).stderr


def test_a_holdout_file_that_repeats_training_rows_is_refused_or_bounded_without_them(
    rankbound, tmp_path
):
    header, *seen = write_rows(tmp_path / "a.csv").read_text().splitlines()
    _, *fresh = write_rows(tmp_path / "b.csv", seed=2).read_text().splitlines()

    def train(rows, *flags, status=0):
        (tmp_path / "b.csv").write_text("\n".join([header, *rows]))
        return rankbound(
            "train", "a.csv", "--holdout-file", "b.csv", *ONE_FIT, *flags, status=status
        )

    assert "hold-out file are training rows" in train(seen[:100], status=2).stderr

    def bound(rows):
        return train(rows, "--json").json()["certificate"]["auc_lower_bound"]

    assert bound(seen[:60] + fresh) == pytest.approx(bound(fresh), abs=0.003)
    assert train(fresh).stderr == train(seen[:100], "--genuine-copies").stderr == ""


def test_the_report_keeps_a_columns_name_as_text(rankbound, tmp_path):
    write_rows(tmp_path / "a.csv", **{"<script>_id": lambda row: row})
    rankbound("train", "a.csv", *ONE_FIT, "--report", "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "the true AUC is at least" in page and "<svg" in page
    assert "script" in page and "<script" not in page
    assert ">chance 0.5</text>" in page


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    command = [programs.BUILD / "rankbound", "train", *SPAM, "--learner", "rankboost"]
    subprocess.run(command, stderr=theirs, stdout=subprocess.DEVNULL, env=programs.environment())
    assert b"[####" in os.read(ours, 1 << 16)


def test_a_server_gives_the_same_model_keeps_it_and_counts_the_looks(rankbound, start_server):
    local = rankbound("train", *CANCER, "--kernel", "rbf", "--json").json()
    server = start_server()
    first = rankbound("train", *CANCER, "--kernel", "rbf", "--id", "c", "--json", *server.flags)
    assert first.json()["certificate"] == local["certificate"]
    assert "picking the best run" not in first.stderr
    assert "exists" in rankbound("train", *CANCER, "--id", "c", *server.flags, status=2).stderr
    assert server.stop() == 0

    server = start_server()
    dataset = first.json()["dataset"]
    assert rankbound("verify", "models/c", dataset, *server.flags).stdout.startswith("Verified")
    again = rankbound("train", dataset, *CANCER[1:], *ONE_FIT, "--seed", "2", *server.flags)
    assert "certified 2 times" in again.stderr and "picking the best run" in again.stderr
    assert rankbound("run", "list", *server.flags).stdout.count("succeeded") == 2
    rankbound("run", "delete", first.json()["name"], *server.flags)
    assert "models/c" in rankbound("model", "list", *server.flags).stdout


def test_a_run_streams_progress_blocks_nothing_and_can_be_cancelled(rankbound, start_server, api):
    server = start_server("--max-running-runs", "1")
    names = [
        rankbound("train", *SPAM, *ENDLESS, "--detach", "--json", *server.flags).json()["name"]
        for _ in range(2)
    ]
    stub = api.TrainingServiceStub(server.channel())
    watch = stub.WatchRun(api.GetRunRequest(name=names[0]))
    assert next(run for run in watch if run.stage == "fitting").progress > 0
    assert stub.GetRun(api.GetRunRequest(name=names[1])).state == api.RUN_STATE_QUEUED
    assert "cancel it first" in rankbound("run", "delete", names[0], *server.flags, status=2).stderr
    for name in reversed(names):
        assert "no model" in rankbound("run", "cancel", name, *server.flags).stdout
    assert list(watch)[-1].state == api.RUN_STATE_CANCELLED
    assert rankbound("model", "list", "--json", *server.flags).json()["models"] == []


@pytest.mark.one_store
def test_ctrl_c_cancels_and_a_crash_fails_the_run(rankbound, start_server):
    server = start_server()

    def states():
        listing = rankbound("run", "list", "--json", *server.flags).json()
        return [(run["state"], run["stage"]) for run in listing["runs"]]

    command = [programs.BUILD / "rankbound", "train", *SPAM, *ENDLESS, *server.flags]
    with subprocess.Popen(command, env=programs.environment()) as client:
        while client.poll() is None and states() != [("RUN_STATE_RUNNING", "fitting")]:
            time.sleep(0.05)
        client.send_signal(signal.SIGINT)
    rankbound("train", *SPAM, *ENDLESS, "--detach", *server.flags)
    server.kill()
    server = start_server()
    assert states() == [("RUN_STATE_CANCELLED", ""), ("RUN_STATE_FAILED", "")]


def test_create_run_is_idempotent_and_refuses_early(rankbound, server, api, tmp_path):
    rankbound("dataset", "upload", write_rows(tmp_path / "a.csv"), "--id", "early", *server.flags)
    stub = api.TrainingServiceStub(server.channel())
    request = api.CreateRunRequest(dataset="early", request_id="only-once")
    assert stub.CreateRun(request).name == stub.CreateRun(request).name
    for fields in ({"label": "nope"}, {"confidence": 0}, {"settings": api.Settings(kernel=9)}):
        with pytest.raises(grpc.RpcError) as refusal:
            stub.CreateRun(api.CreateRunRequest(dataset="early", **fields))
        assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT


def test_a_run_that_outgrows_the_memory_budget_fails_alone(rankbound, start_server):
    server = start_server("--memory-budget", "60000000")
    flags = (*ONE_FIT, *server.flags)
    too_large = rankbound("train", *SPAM, "--landmarks", "3000", *flags, status=3)
    assert "--memory-budget" in too_large.stderr
    rankbound("train", *SPAM, *flags)
