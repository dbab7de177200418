import subprocess
import sys

from support.programs import ROOT


def test_the_packages_copy_of_the_protos_is_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "client/python/generate.py", tmp_path], check=True)
    for name in ("v1.binpb", "v1.pyi"):
        is_current = (tmp_path / name).read_bytes() == (
            ROOT / "client/python/rankbound" / name
        ).read_bytes()
        assert is_current, "a proto has changed: run client/python/generate.py"
