#!/usr/bin/env python3
"""Copies the programs and Python's module, with the libraries that they load from a conda
environment and with those libraries' licences, into a directory that runs anywhere. The wheel and
the image are made of it.

usage: bundle.py BUILD_DIRECTORY ENVIRONMENT OUTPUT_DIRECTORY
"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

MODULE = "_native.abi3.so"
PLACES = {"rankbound": "bin", "rankbound-server": "bin", MODULE: "lib/rankbound"}
# A process must have one unwinder, and every Linux has one that is new enough.
OF_THE_SYSTEM = "libgcc_s.so.1"
PREFIX = "rb_"


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def libraries_of(binary: Path, environment: Path) -> dict[str, Path]:
    loaded = re.findall(r"(\S+) => (/\S+)", output_of("ldd", binary))
    return {
        name: Path(os.path.normpath(path))
        for name, path in loaded
        if Path(path).resolve().is_relative_to(environment) and name != OF_THE_SYSTEM
    }


def symbols_of(library: Path) -> set[str]:
    lines = output_of("nm", "--dynamic", "--defined-only", library).splitlines()
    # Those of the kind A are the names of versions.
    return {name.partition("@")[0] for _, kind, name in map(str.split, lines) if kind != "A"}


def blank_locales(library: Path) -> None:
    """ICU's data for locales and word breaks goes unused, and would be a seventh of the wheel.

    conda-forge has no icupkg to take items out, so they become zeros, which compress to nothing.
    """
    data = bytearray(library.read_bytes())
    header = data.index(b"CmnD") - 12
    contents = header + struct.unpack_from("<H", data, header)[0]
    (count,) = struct.unpack_from("<I", data, contents)
    offsets = [contents + each for each in struct.unpack_from(f"<{2 * count}I", data, contents + 4)]
    for name, start, end in zip(offsets[::2], offsets[1::2], offsets[3::2]):
        if data[name : data.index(0, name)].endswith((b".res", b".dict", b".brk")):
            data[start:end] = bytes(end - start)
    library.write_bytes(data)


def copy_binaries(build: Path, environment: Path, bundle: Path) -> set[Path]:
    """Returns the libraries that it copied.

    In Python's process they meet other copies of protobuf, OpenBLAS and libstdc++. So each library
    gets a name of its own, and so does each symbol that the module can reach.
    """
    binaries = {build / name: bundle / place / name for name, place in PLACES.items()}
    binaries = {source: target for source, target in binaries.items() if source.exists()}
    libraries = {
        name: path for each in binaries for name, path in libraries_of(each, environment).items()
    }
    in_python = libraries_of(build / MODULE, environment) if build / MODULE in binaries else {}
    symbols = {name for library in in_python.values() for name in symbols_of(library)}
    binaries.update({path: bundle / "lib" / (PREFIX + name) for name, path in libraries.items()})

    def copy(source: Path, renaming: str) -> None:
        target = binaries[source]
        target.parent.mkdir(parents=True, exist_ok=True)
        output_of("strip", "--strip-unneeded", "-o", target, source)
        changes = ["--force-rpath", "--set-rpath"]
        changes.append("$ORIGIN/" + os.path.relpath(bundle / "lib", target.parent))
        if target.name.startswith(PREFIX):
            changes += ["--set-soname", target.name]
        for name in set(output_of("patchelf", "--print-needed", target).split()) & set(libraries):
            changes += ["--replace-needed", name, PREFIX + name]
        output_of("patchelf", *changes, target)
        if symbols:
            output_of("patchelf", "--rename-dynamic-symbols", renaming, target)

    with tempfile.NamedTemporaryFile("w") as renaming, ThreadPoolExecutor(os.cpu_count()) as pool:
        renaming.writelines(f"{name} {PREFIX}{name}\n" for name in symbols)
        renaming.flush()
        list(pool.map(copy, binaries, [renaming.name] * len(binaries)))
    return set(libraries.values())


def included_headers(build: Path) -> set[Path]:
    """They show the libraries that are compiled in, such as Eigen and Boost."""
    listed = output_of("ninja", "-C", build, "-t", "deps").splitlines()
    own_objects, headers = False, set()
    for line in listed:
        if not line.startswith(" "):
            own_objects = not line.startswith("tests/")
        elif own_objects:
            headers.add(line.strip())
    return {Path(os.path.normpath(build.resolve() / each)) for each in headers}


def licence_files(package: dict[str, Any], environment: Path, binutils: Path) -> list[Path]:
    own = Path(package["extracted_package_dir"], "info/licenses")
    files = [each for each in sorted(own.rglob("*")) if each.is_file()]
    # These licences are additions to the GPL, whose text not every such package brings.
    if re.search("GCC-exception|LGPL-3", package["license"]):
        files.append(binutils / "COPYING3")
    if "GCC-exception" in package["license"]:
        files.append(environment / "share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION")
    # SQLite is in the public domain.
    if not files and package["license"] != "blessing":
        raise SystemExit(f"{package['name']} has no licence text in {own}")
    return files


def copy_licences(used: Iterable[Path], environment: Path, output: Path) -> None:
    packages = [json.loads(each.read_text()) for each in environment.glob("conda-meta/*.json")]
    names = {os.path.relpath(each, environment) for each in used}
    binutils = next(each for each in packages if each["name"].startswith("binutils_impl"))
    texts_of_binutils = Path(binutils["extracted_package_dir"], "info/licenses")
    lines = []
    for package in sorted(packages, key=lambda each: str(each["name"])):
        if names.isdisjoint(package["files"]):
            continue
        lines.append(f"{package['name']} {package['version']}: {package['license']}\n")
        for file in licence_files(package, environment, texts_of_binutils):
            target = output / package["name"] / str(file).rpartition("/licenses/")[2]
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    (output / "PACKAGES.txt").write_text("".join(lines))


def main() -> None:
    build, environment, bundle = (Path(each).resolve() for each in sys.argv[1:])
    shutil.rmtree(bundle, ignore_errors=True)
    libraries = copy_binaries(build, environment, bundle)
    blank_locales(next(bundle.glob(f"lib/{PREFIX}libicudata.so*")))
    copy_licences(libraries | included_headers(build), environment, bundle / "licences")


if __name__ == "__main__":
    main()
