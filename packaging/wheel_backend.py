"""Builds the wheel that holds the Python package, its compiled module and both programs.

pip calls this to build from source. `./dev wheel` runs it on programs that bring their libraries:

usage: wheel_backend.py BUNDLE OUTPUT_DIRECTORY
"""

import base64
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parents[1]
CLIENT = ROOT / "client/python"
PROJECT = tomllib.loads((CLIENT / "pyproject.toml").read_text())["project"]
RELEASE = f"{PROJECT['name']}-{PROJECT['version']}"
PROGRAMS = {"rankbound": "command", "rankbound-server": "server"}


def metadata() -> str:
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {PROJECT['name']}",
        f"Version: {PROJECT['version']}",
        f"Summary: {PROJECT['description']}",
        f"Requires-Python: {PROJECT['requires-python']}",
        *(f"Requires-Dist: {name}" for name in PROJECT["dependencies"]),
    ]
    for extra, names in PROJECT["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += (f"Requires-Dist: {name}; extra == '{extra}'" for name in names)
    return "\n".join(lines) + "\n"


def files_under(directory: Path) -> dict[str, bytes]:
    return {
        f"rankbound/{path.relative_to(directory)}": path.read_bytes()
        for path in sorted(directory.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


def portable_tag(bundle: Path) -> str:
    """Names the oldest C library that has every symbol which the bundle needs."""
    needs = (re.findall(rb"GLIBC_2\.(\d+)", data) for data in files_under(bundle).values())
    return f"manylinux_2_{max(int(minor) for each in needs for minor in each)}"


def write_wheel(bundle: Path, system: str, directory: Path) -> str:
    tag = f"cp310-abi3-{system}_{platform.machine()}"
    info = f"{RELEASE}.dist-info"
    scripts = "".join(f"{name} = _rankbound_programs:{call}\n" for name, call in PROGRAMS.items())
    texts = {
        "_rankbound_programs.py": (ROOT / "packaging/_rankbound_programs.py").read_text(),
        f"{info}/METADATA": metadata(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n",
        f"{info}/entry_points.txt": "[console_scripts]\n" + scripts,
    }
    files = {**files_under(CLIENT / "rankbound"), **files_under(bundle)}
    files.update({name: text.encode() for name, text in texts.items()})
    record = ""
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        record += f"{name},sha256={digest},{len(data)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    directory.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(directory / f"{RELEASE}-{tag}.whl", "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (
                0o100755 if name.startswith("rankbound/bin/") else 0o100644
            ) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return f"{RELEASE}-{tag}.whl"


def what_to_install(reason: str) -> SystemExit:
    packages = " ".join((ROOT / "tools/packages/build.txt").read_text().split())
    return SystemExit(
        f"{reason}\n\nrankbound is compiled from C++, and something that it needs is "
        f"missing. On Debian 12, install it with:\n\n  sudo apt install {packages}\n\n"
        "Or install a ready wheel, which `./dev wheel` makes. For the client alone, add "
        "#subdirectory=client/python to the URL."
    )


def compile_programs(scratch: Path) -> Path:
    if shutil.which("cmake") is None:
        raise what_to_install("cmake was not found.")
    # Inside the source and with relative paths, ccache finds what an earlier build compiled.
    settings = ["-DRANKBOUND_BUILD_TESTS=OFF", "-DCMAKE_UNITY_BUILD=ON"]
    settings.append("-DCMAKE_REQUIRE_FIND_PACKAGE_Python3=ON")
    settings.append(f"-DPython3_INCLUDE_DIR={sysconfig.get_path('include')}")
    if shutil.which("ccache"):
        settings.append("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
    if shutil.which("ninja"):
        settings.append("-GNinja")
    configure = subprocess.run(
        ["cmake", "-S", ROOT, "-B", scratch, "-DCMAKE_INSTALL_RPATH_USE_LINK_PATH=ON", *settings],
        capture_output=True,
        text=True,
    )
    if configure.returncode != 0:
        raise what_to_install(configure.stderr)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    subprocess.run(
        ["cmake", "--build", scratch, "--parallel", jobs, "--target", "programs"],
        env={**os.environ, "CCACHE_BASEDIR": str(ROOT)},
        check=True,
    )
    bundle = scratch / "bundle"
    install = ["--component", "programs", "--strip", "--prefix", str(bundle)]
    subprocess.run(["cmake", "--install", scratch, *install], check=True)
    return bundle


def build_wheel(
    wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None
) -> str:
    with tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as scratch:
        return write_wheel(compile_programs(Path(scratch)), "linux", Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    names = subprocess.check_output(["git", "ls-files", "--", ":!tests"], cwd=ROOT, text=True)
    with tarfile.open(Path(sdist_directory, f"{RELEASE}.tar.gz"), "w:gz") as archive:
        for name in names.splitlines():
            archive.add(ROOT / name, f"{RELEASE}/{name}")
        with tempfile.NamedTemporaryFile("w") as info:
            print(metadata(), end="", file=info, flush=True)
            archive.add(info.name, f"{RELEASE}/PKG-INFO")
    return f"{RELEASE}.tar.gz"


if __name__ == "__main__":
    source, output = map(Path, sys.argv[1:])
    print(output / write_wheel(source, portable_tag(source), output))
