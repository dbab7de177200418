"""Checks that each layer includes only what it may, and that every lock is one clang can follow.

CMake says what a layer links, but all layers share one include path, so it cannot say this.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

MESSAGES = ("proto/text", "protobuf")
USE_CASES = ("core", *MESSAGES, "server/app", "server/jobs", "server/report", "server/store")
SQL = ("core", "server/store", "server/store/sql")
SERVICE = (*USE_CASES, "server/rpc", "server/store/sqlite")

# What each layer may include besides itself.
LAYERS: dict[str, tuple[str, ...]] = {
    "core": (),
    "proto/text": ("protobuf",),
    "server/store": ("core",),
    "server/store/sql": ("core", "server/store"),
    "server/store/sqlite": (*SQL, "sqlite"),
    "server/store/postgres": (*SQL, "server/store/sqlite", "libpq"),
    "server/jobs": ("core",),
    "server/report": ("core", *MESSAGES),
    "server/columnar": ("core", "arrow"),
    "server/app": (*USE_CASES, "server/columnar", "server/upgrade"),
    "server/upgrade": USE_CASES,
    "server/rpc": (*USE_CASES, "grpc"),
    "server/inprocess": (*USE_CASES, *SQL, "server/store/sqlite"),
    "server/web": (),
    "server/http": (*USE_CASES, "server/web"),
    "server/program": (*SERVICE, *SQL, "server/http", "server/store/postgres"),
    "client/python/native": (*USE_CASES, "server/inprocess"),
    "client/cpp": (*MESSAGES, "grpc"),
    "client/cli": ("core", *MESSAGES, "grpc", "client/cpp", "client/cli/embedded"),
    "client/cli/embedded": (*SERVICE, "client/cpp"),
}
LIBRARIES = {
    "arrow": r"arrow/|parquet/",
    "grpc": r"grpc|.*\.grpc\.pb\.h",
    "libpq": r"libpq-fe\.h",
    "protobuf": r"google/protobuf/|rankbound/v1/",
    "sqlite": r"sqlite3\.h",
}
HOME_OF_THE_MUTEX = "core/base/mutex.h"


def owner_of(path: str) -> str | None:
    """The library or the innermost layer that a file belongs to."""
    for library, pattern in LIBRARIES.items():
        if re.match(pattern, path):
            return library
    layers = [name for name in LAYERS if path.startswith(f"{name}/")]
    return max(layers, key=len) if layers else None


def faults_of(path: str, layer: str) -> Iterator[str]:
    text = (ROOT / path).read_text()
    for included in re.findall(r'^#include [<"](.+)[>"]', text, re.M):
        if owner_of(included) not in (None, layer, *LAYERS[layer]):
            yield f"{path}: {layer} may not include {included}"
    if path != HOME_OF_THE_MUTEX and re.search(r"std::\w*mutex\b|absl::Mutex\b", text):
        yield f"{path}: use the Mutex of {HOME_OF_THE_MUTEX}, and mark what it guards"


def main() -> int:
    faults = [
        fault
        for layer in LAYERS
        for file in sorted((ROOT / layer).rglob("*"))
        if file.suffix in (".cc", ".h") and owner_of(path := str(file.relative_to(ROOT))) == layer
        for fault in faults_of(path, layer)
    ]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
