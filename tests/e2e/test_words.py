"""What the commands print is for people: help with examples that work, and short numbers."""

import random
import re
import shlex
from concurrent import futures

import grpc
import pytest

from support.help_texts import help_texts

PLAN = """
joint: true
defaults: {file: scores.csv, score: score}
checks:
  - evaluate: {at-least: 0.6}
  - evaluate: {min-specificity: 0.9}
  - compare: {score: [score, old_score], margin: 0.1}
"""
LONG_NUMBER = re.compile(r"\d\.0*[1-9]\d{6,}")


@pytest.fixture
def rows(tmp_path):
    """Writes scores.csv, last_year.csv and plan.yaml. Scores and weights have all their digits."""
    draw = random.Random(1)
    header = "id,time,label,score,old_score,customer,region,third,mass"
    lines = []
    for row in range(1500):
        label = int(draw.random() < 0.3)
        score = draw.gauss(1.5 * label, 1)
        cells = [row, 1_740_000_000 + 60 * row, label, score, score + draw.gauss(0, 1), row // 2]
        cells += [draw.choice(["north", "south"]), row % 3, draw.choice([1, 10 / 3])]
        lines.append(",".join(map(str, cells)))
    (tmp_path / "last_year.csv").write_text("\n".join([header, *lines[:500]]))
    (tmp_path / "scores.csv").write_text("\n".join([header, *lines[500:]]))
    (tmp_path / "plan.yaml").write_text(PLAN)


@pytest.fixture(scope="module")
def helps():
    """The help of each command that has no subcommands."""
    return {name: text for name, text in help_texts() if "subcommands:" not in text.lower()}


def examples_in(text, server):
    """The arguments of each example, up to any pipe or redirection, and aimed at this server."""
    section = text.partition("\nExamples:\n")[2].replace("\\\n", " ")
    for line in re.findall(r"^ +rankbound ([^|>#\n]+)", section, re.M):
        yield shlex.split(re.sub(r"--server \S+", f"--server {server.address}", line))


def test_every_command_has_an_example_that_parses(helps, rankbound, start_server):
    server = start_server()
    assert len(helps) > 25
    for name, text in helps.items():
        examples = list(examples_in(text, server))
        assert any(" ".join(example).startswith(name) for example in examples), name
        for example in examples:
            # Here the files and most resources are missing, which is found only after parsing.
            error = rankbound(*example, status=None).stderr
            assert not re.search(r"see --help|^rankbound: --\S+ \S+: ", error), example


def test_the_examples_on_scores_run(helps, rankbound, rows, start_server):
    server = start_server()
    verbs = ["create", "push", "update", "show", "readings", "acknowledge", "list"]
    names = ["evaluate", "compare", "validate", "plan", "dataset upload", "dataset list"]
    for name in names + [f"monitor {verb}" for verb in verbs]:
        for example in examples_in(helps[name], server):
            rankbound(*example)


def test_help_fits_a_terminal_and_is_in_sentences(helps):
    for name, text in helps.items():
        flags = text.partition("\nExamples:\n")[0]
        entries = re.findall(r"^  --\S+.*(?:\n {32}.*)*", flags, re.M)
        assert entries, name
        for entry in entries:
            assert max(map(len, entry.splitlines())) <= 100, entry
            assert re.search(r"\.(\s+\[RANKBOUND_\w+\])?$", entry), (name, entry)


@pytest.mark.parametrize(
    "command",
    [
        "evaluate scores.csv --min-specificity 0.9 --min-sensitivity 0.9 --min-precision 0.6"
        " --gains --curve --at-specificity 0.9 --phi mww --confidence 0.983333333333",
        "evaluate scores.csv --lower-is-positive --min-sensitivity 0.5 --gains --curve",
        "evaluate scores.csv --threshold 0.9123456789 --prevalence 0.0333333333333 --by region",
        "evaluate scores.csv --weight mass --max-weight 4 --subject customer --max-subject-rows 2"
        " --min-specificity 0.8 --min-sensitivity 0.8 --gains",
        "evaluate scores.csv --fold third --ignore customer --initial-auc 0.851234567891",
        "compare scores.csv --score score --score old_score --by region --margin 0",
        "compare scores.csv --baseline last_year.csv --score score",
        "validate plan.yaml",
    ],
)
def test_text_and_reports_have_no_long_numbers(command, rankbound, rows, tmp_path):
    done = rankbound(*command.split(), "--report", "report.html", status=None)
    assert done.status in (0, 1) and "confidence" in done.stdout, done.stderr
    report = re.sub(
        r"<style.*?</style>|<[^>]*>", " ", (tmp_path / "report.html").read_text(), flags=re.S
    )
    assert LONG_NUMBER.findall(done.stdout + done.stderr + report) == []


def test_a_monitor_rounds_a_floor_that_came_from_a_certificate(rankbound, rows, start_server):
    env = {"RANKBOUND_SERVER": start_server().address}
    commands = ["create m --floor 0.978341234567", "push m scores.csv", "show m"]
    commands += ["update m --floor 0.812345678912"]
    text = "".join(rankbound("monitor", *each.split(), env=env).stdout for each in commands)
    assert "about 0.9783" in text and "about 0.8123" in text
    assert LONG_NUMBER.findall(text) == []


def test_the_list_of_monitors_warns_of_those_that_are_set_aside(api, rankbound):
    listed = api.ListMonitorsResponse(set_aside=[{"name": "monitors/m", "reason": "it is damaged"}])
    answer = grpc.unary_unary_rpc_method_handler(lambda *_: listed.SerializeToString())
    service = "rankbound.v1.MonitorService"
    handler = grpc.method_handlers_generic_handler(service, {"ListMonitors": answer})
    stand_in = grpc.server(futures.ThreadPoolExecutor(1), [handler])
    address = f"127.0.0.1:{stand_in.add_insecure_port('127.0.0.1:0')}"
    stand_in.start()
    try:
        warning = rankbound("monitor", "list", "--server", address).stderr
    finally:
        stand_in.stop(None)
    assert warning.startswith("warning: monitors/m is set aside") and "it is damaged" in warning
