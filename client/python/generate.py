#!/usr/bin/python3
"""Writes the package's copy of the protos, and its type stubs. Run it after changing a proto.

usage: client/python/generate.py [DIRECTORY]
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2

HERE = Path(__file__).resolve().parent
PROTOS = HERE.parents[1] / "proto"
Field = descriptor_pb2.FieldDescriptorProto

STUB_START = """\
# Written by client/python/generate.py. The protos describe each field.
from collections.abc import MutableSequence
from typing import Any, TypeVar

POOL: Any
STREAMING: dict[str, tuple[bool, bool]]
ANSWER_TYPES: dict[str, Any]
_Self = TypeVar("_Self")

def message_class(full_name: str) -> Any: ...

class _Message:
    DESCRIPTOR: Any
    def __init__(self, **fields: Any) -> None: ...
    def HasField(self, name: str) -> bool: ...
    def to_dict(self) -> dict[str, Any]: ...
    def SerializeToString(self) -> bytes: ...
    @classmethod
    def FromString(cls: type[_Self], data: bytes) -> _Self: ...
"""
RESULT_METHODS = """\
    def _repr_html_(self) -> str: ...
    def to_frame(self, part: str | None = None) -> Any: ...
    def plot(self, kind: str | None = None, *, ax: Any = None, bands: bool = True) -> Any: ...
"""
SCALARS = {
    Field.TYPE_BOOL: "bool",
    Field.TYPE_BYTES: "bytes",
    Field.TYPE_DOUBLE: "float",
    Field.TYPE_FLOAT: "float",
    Field.TYPE_STRING: "str",
}


def type_of(field: Any) -> str:
    single = SCALARS.get(field.type, "int")
    if field.type == Field.TYPE_MESSAGE:
        single = field.type_name.removeprefix(".rankbound.v1.")
        if "." in single:  # A map or one of protobuf's own types, whose stubs few have installed.
            return "Any"
    return f"MutableSequence[{single}]" if field.label == Field.LABEL_REPEATED else single


def stub_lines(files: descriptor_pb2.FileDescriptorSet) -> Iterator[str]:
    own = [file for file in files.file if file.package == "rankbound.v1"]
    for file in own:
        for message in file.message_type:
            yield f"\nclass {message.name}(_Message):{'' if message.field else ' ...'}\n"
            yield from (f"    {field.name}: {type_of(field)}\n" for field in message.field)
            if any(field.name == "summary" for field in message.field):
                yield RESULT_METHODS
    yield "\n"
    for file in own:
        yield from (f"{value.name}: int\n" for enum in file.enum_type for value in enum.value)


def main() -> None:
    package = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else HERE / "rankbound"
    descriptors = package / "v1.binpb"
    names = sorted(str(path.relative_to(PROTOS)) for path in PROTOS.glob("rankbound/v1/*.proto"))
    command = ["protoc", "--include_imports", f"--descriptor_set_out={descriptors}", *names]
    subprocess.run(command, cwd=PROTOS, check=True)
    files = descriptor_pb2.FileDescriptorSet.FromString(descriptors.read_bytes())
    (package / "v1.pyi").write_text(STUB_START + "".join(stub_lines(files)))


if __name__ == "__main__":
    main()
