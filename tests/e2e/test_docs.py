"""Holds the manual to the product."""

import re
import subprocess

import pytest

from support import programs
from support.help_texts import help_texts
from support.programs import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMAND_LINE = ROOT / "docs/command-line.md"


def shown_commands(page):
    """Each `$` line of the page's console blocks, its exit status and the output shown under it.

    The status is 0 unless the line ends in a comment such as `# exit status 1`.
    """
    blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(), re.S | re.M)
    for step in re.split(r"^\$ ", "".join(blocks), flags=re.M)[1:]:
        command, *output = step.replace("\\\n", " ").splitlines()
        stated = re.search(r"# exit status (\d+)$", command)
        yield command, int(stated[1]) if stated else 0, output


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(shown_commands(page))], ids=lambda page: page.name
)
def test_commands_print_what_the_page_shows(page, tmp_path, start_server):
    for name in ("tests", "client"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").symlink_to(programs.BUILD)
    env = programs.environment()
    env["PATH"] = f"{programs.BUILD}:{env['PATH']}"
    for command, status, output in shown_commands(page):
        if command.startswith("export RANKBOUND_SERVER="):
            env["RANKBOUND_SERVER"] = start_server().address
            continue
        command = re.sub(r"rankbound train (?!.*--seed)", r"\g<0>--seed 1 ", command)
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            text=True,
        )
        printed = " ".join((done.stdout + done.stderr).split())
        assert done.returncode == status, f"{command}\n{printed}"
        for piece in (piece for line in output for piece in line.split("...")):
            assert " ".join(piece.split()) in printed, f"{command}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_page_of_options_is_current(tmp_path):
    page = tmp_path / "page.md"
    script = [ROOT / "tools/options_page.py", programs.BUILD, page]
    subprocess.run(script, check=True, env=programs.environment())
    assert COMMAND_LINE.read_text() == page.read_text(), "run tools/options_page.py build"


def test_the_page_of_options_has_every_flag():
    server_help = subprocess.check_output(
        [programs.BUILD / "rankbound-server", "--help"], text=True
    )
    helps = [server_help, *(text for _, text in help_texts())]
    flags = set(re.findall(r"^ {2,10}(--[a-z0-9-]+)", "".join(helps), re.M))
    listed = set(re.findall(r"^\| `(--[a-z0-9-]+)", COMMAND_LINE.read_text(), re.M))
    assert len(flags) > 100
    assert flags - listed == {"--version"}
