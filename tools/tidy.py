"""Runs clang-tidy on every C++ file of a build.

Most of clang-tidy's time goes into the gRPC, Eigen and GoogleTest headers, so the files of one
directory are checked together, as one translation unit. A unit that passed is not checked again
until a file that it reads has changed.

usage: tidy.py BUILD_DIRECTORY DIRECTORY_OF_ARROWS_HEADERS
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = ROOT / ".cache" / "tidy"


def flags_of(command: str) -> list[str]:
    """The compiler's flags that bear on what the code means, and its warnings."""
    words = shlex.split(command)
    return [
        word
        for before, word in zip(words, words[1:])
        if word.startswith(("-I", "-D", "-isystem", "-std", "-Wall", "-Wextra", "-Wno-missing"))
        or before == "-isystem"
    ]


def stands_alone(source: Path) -> bool:
    """Programs of one file each, and code that Highway compiles once for each processor."""
    return source.parent.name in ("benchmarks", "experiments", "fuzz") or (
        "foreach_target.h" in source.read_text()
    )


def units_of(build: Path, arrow_headers: Path) -> dict[Path, list[str]]:
    """Writes the units, and returns the flags of each."""
    sources: dict[Path, set[Path]] = {}
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.is_relative_to(build):
            continue
        group = (source.with_suffix("") if stands_alone(source) else source.parent).relative_to(
            ROOT
        )
        unit = build / "tidy" / ("_".join(group.parts) + ".cc")
        sources.setdefault(unit, set()).add(source)
        flags[unit] = flags_of(entry["command"])
    # Debian has no Apache Arrow, so its build leaves these out.
    with_arrow = build / "tidy" / "server_columnar_arrow.cc"
    sources[with_arrow] = set(ROOT.glob("server/columnar/arrow/*.cc"))
    flags[with_arrow] = [
        *flags[build / "tidy" / "server_columnar.cc"],
        f"-idirafter{arrow_headers}",
    ]
    (build / "tidy").mkdir(exist_ok=True)
    for unit, members in sources.items():
        unit.write_text("".join(f'#include "{member}"\n' for member in sorted(members)))
    return flags


@functools.cache
def digest_of(path: str) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()


def check(unit: Path, flags: list[str]) -> bool:
    rule = subprocess.run(["g++", "-M", "-w", *flags, unit], capture_output=True, text=True).stdout
    inputs = [*shlex.split(rule.replace("\\\n", " "))[1:], str(ROOT / ".clang-tidy"), __file__]
    key = hashlib.sha256(" ".join(flags).encode() + b"".join(map(digest_of, inputs)))
    record = PASSED / key.hexdigest()
    if rule and record.exists():
        return True
    tidy = subprocess.run(
        [
            "clang-tidy-19",
            "--quiet",
            f"--config-file={ROOT / '.clang-tidy'}",
            f"--header-filter=^{ROOT}/(client|core|proto|server|tests)/",
            unit,
            "--",
            *flags,
            "-Wthread-safety",
            # clang blames libstdc++ 12's own use of a deprecated function on its callers. g++
            # reports the real cases.
            "-Wno-deprecated-declarations",
        ],
        capture_output=True,
        text=True,
    )
    if tidy.returncode != 0:
        print(tidy.stdout + tidy.stderr, flush=True)
        return False
    record.touch()
    return True


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    units = units_of(*(Path(argument).resolve() for argument in sys.argv[1:]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(check, units.keys(), units.values()))
    print(f"clang-tidy: {sum(results)} of {len(results)} units are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
