"""A plan that would make the YAML parser run or grow without end is refused at once."""

import resource
import subprocess

import pytest

from support import programs

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
LONG_LIST = "[" + ", ".join(["c" * 900] * 100) + "]"


@pytest.fixture(scope="module")
def limit_memory():
    """A sanitizer reserves far more address space than the limit, so it runs without one."""
    if b"san_init" in (programs.BUILD / "rankbound").read_bytes():
        return None
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))


@pytest.mark.parametrize(
    "plan, words",
    [
        (",", "a stray comma"),
        ('{"checks": [\n{"evaluate": {"file": "a.csv"}}]\n},\n', "line 3 of the plan"),
        ("title: One\n---\ntitle: Two\n", "a second document"),
        ("# Nothing yet\n", "the plan is empty"),
        ("checks: &loop [*loop]", "an alias stands inside its own value"),
        (ALIASES, "50,000 values"),
        (f"comments: [&long {'x' * 19_000}{', *long' * 60}]", "1 MiB of text"),
        (
            f"defaults: {{file: a.csv, ignore: {LONG_LIST}}}\nchecks:\n" + "- evaluate:\n" * 20,
            "with the defaults written out",
        ),
        ("[" * 100_000, "nested 16 deep"),
        ("defaults:\n\tfile: a.csv\n  label: bad\n", "line 2 of the plan is indented with a tab"),
        ('{\n\t"checks": [\n}', "neither YAML nor JSON"),
        (f"comments: {'x' * 20_001}", "at most 20,000 bytes"),
        ('comments: [&a "' + ".\\n" * 400 + '", *a]', "500 paragraphs at most"),
        ("sign-off: {Validator: Somebody}", "a list of up to 20 roles"),
    ],
    ids=lambda text: text[:20],
)
def test_a_plan_is_refused_with_its_cause(plan, words, limit_memory, tmp_path):
    (tmp_path / "plan.yaml").write_text(plan)
    done = subprocess.run(
        [programs.BUILD / "rankbound", "validate", tmp_path / "plan.yaml"],
        capture_output=True,
        text=True,
        env=programs.environment(),
        timeout=20,
        preexec_fn=limit_memory,
    )
    assert done.returncode == 2 and words in done.stderr, done.stderr


def test_aliases_within_the_limits_are_followed(rankbound, tmp_path):
    (tmp_path / "a.csv").write_text("label,score\n" + "0,1\n1,2\n1,3\n0,2.5\n")
    plan = "checks:\n- evaluate: &same {file: a.csv}\n- evaluate: *same\n"
    (tmp_path / "plan.yaml").write_text(plan)
    checks = rankbound("validate", "plan.yaml", "--json").json()["checks"]
    assert [check["evaluation"]["auc"] for check in checks] == [0.75, 0.75]


@pytest.mark.parametrize(
    "checks, flag, value",
    [(1, "--max-segments", 99), (1, "--max-rows", 99), (100, "--memory-budget", "16MiB")],
)
def test_a_plan_keeps_to_the_limit_flags(rankbound, tmp_path, checks, flag, value):
    rows = (f"{at % 2},{at % 7},s{at // 4}\n" for at in range(400))
    (tmp_path / "a.csv").write_text("label,score,shop\n" + "".join(rows))
    plan = "defaults: {file: a.csv, by: shop}\nchecks:\n" + "- evaluate:\n" * checks
    (tmp_path / "plan.yaml").write_text(plan)
    assert flag in rankbound("validate", "plan.yaml", flag, value, status=None).stderr
    (tmp_path / "plan.yaml").write_text(plan.partition("- evaluate")[0] + "- evaluate:\n")
    rankbound("validate", "plan.yaml", "--memory-budget", "16MiB")
