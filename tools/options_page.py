#!/usr/bin/python3
"""Writes the options at the end of docs/command-line.md, from the --help of the two programs.

usage: tools/options_page.py BUILD_DIRECTORY [COPY]   With COPY, the page is written there instead.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs/command-line.md"
HEADING = "\n## Options\n"
START = """
<!-- Written by tools/options_page.py. To change a text, edit its comment in proto/. -->

This section holds the `--help` of every command. \
Options that several commands share are listed once, [at the end](#shared-options). A name in \
brackets is an environment variable that sets the option.
"""
FEWEST_SHARED = 3  # Fewer options than this are repeated under each command that has them.
MOST_NAMED = 5  # Options of more commands than this go by their heading in --help.

Option = tuple[str, str]  # Its usage and its text.


@dataclass
class Command:
    name: str
    purpose: str
    options: dict[Option, str]  # With the heading of each.


def commands_of(program: Path, *words: str, inherited: Container[Option] = ()) -> Iterator[Command]:
    text = subprocess.check_output([program, *words, "--help"], text=True)
    purpose = " ".join(re.split(r"\nUsage:|\n\n", text)[0].split())
    options = {}
    subcommands = []
    for heading, body in re.findall(r"^(\S.*):\n((?:  .*\n)+)", text, re.M):
        # Versions of CLI11 differ in the case of their own headings.
        heading = heading.capitalize() if heading.isupper() else heading
        if heading == "Subcommands":
            subcommands = re.findall(r"^  ([a-z-]+) ", body, re.M)
        elif heading != "Examples":
            for entry in re.findall(r"^  \S.*\n(?:   .*\n)*", body, re.M):
                usage, *sentences = re.split(r"\s{2,}", entry.strip())
                option = usage, " ".join(sentences)
                # Newer versions of CLI11 repeat the options of the parent command.
                if usage not in ("-h,--help", "--version") and option not in inherited:
                    options[option] = heading
    if options or not subcommands:
        yield Command(" ".join([program.name, *words]).removeprefix("rankbound "), purpose, options)
    for subcommand in subcommands:
        yield from commands_of(program, *words, subcommand, inherited=options)


def table_of(options: Iterable[Option], heading: str = "Option") -> str:
    rows = []
    for usage, text in options:
        marked = re.sub(r"--[a-z][a-z0-9-]*|RANKBOUND_\w+|\S*[<>*]\S*[\w*]", r"`\g<0>`", text)
        rows.append("| " + f"`{usage}`\t{marked}".replace("|", r"\|").replace("\t", " | ") + " |\n")
    return f"\n| {heading} | Meaning |\n|---|---|\n" + "".join(rows) if rows else ""


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def link_to(title: str) -> str:
    anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
    return f"[{title}](#{anchor})"


def page_of(commands: list[Command]) -> Iterator[str]:
    by_users: dict[tuple[str, ...], dict[Option, str]] = {}
    for command in commands:
        for option, heading in command.options.items():
            users = tuple(each.name for each in commands if option in each.options)
            if len(users) > 1 and option[0].startswith("-"):
                by_users.setdefault(users, {}).setdefault(option, heading)
    shared = {users: each for users, each in by_users.items() if len(each) >= FEWEST_SHARED}
    titles = {
        users: (
            Counter(options.values()).most_common(1)[0][0]
            if len(users) > MOST_NAMED
            else f"Shared by {listed(users)}"
        )
        for users, options in shared.items()
    }
    universal = max(shared, key=len)

    yield START
    yield f"\nEvery command of `rankbound` takes the options under {link_to(titles[universal])}.\n"
    plain = []
    for command in commands:
        groups = [users for users in shared if command.name in users]
        own = [each for each in command.options if not any(each in shared[one] for one in groups)]
        links = [link_to(titles[users]) for users in groups if users != universal]
        if not links and not any(usage.startswith("-") for usage, _ in own):
            plain.append((" ".join([command.name, *(usage for usage, _ in own)]), command.purpose))
            continue
        further = f" It also takes the options under {listed(links)}." if links else ""
        yield f"\n### {command.name}\n\n{command.purpose}{further}\n{table_of(own)}"
    yield f"\n### Commands without options of their own\n{table_of(plain, 'Command')}"
    yield "\n### Shared options\n"
    for users, options in shared.items():
        yield f"\n#### {titles[users]}\n{table_of(options)}"


def main() -> None:
    programs = [Path(sys.argv[1]).resolve() / name for name in ("rankbound", "rankbound-server")]
    options = page_of([each for program in programs for each in commands_of(program)])
    overview = PAGE.read_text().partition(HEADING)[0]
    Path(sys.argv[2] if sys.argv[2:] else PAGE).write_text("".join([overview, HEADING, *options]))


if __name__ == "__main__":
    main()
