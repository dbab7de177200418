"""The messages and enum values of rankbound.v1, such as EvaluateResponse and VERDICT_PASS.

They are built from descriptors at import. Generated code would tie the package to some versions of
protobuf, and clash with any that the application generates from the same protos.
"""

from importlib import resources
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

POOL = descriptor_pool.DescriptorPool()
# By "Service.Method": whether its requests and its answers are streams.
STREAMING = {}
# Likewise, the class of its answers.
ANSWER_TYPES = {}
_FILES = descriptor_pb2.FileDescriptorSet.FromString(
    resources.files("rankbound").joinpath("v1.binpb").read_bytes()
)
# Protobuf 4.22 brought the first, and 6 removed the second.
_class_of = getattr(message_factory, "GetMessageClass", None) or (
    message_factory.MessageFactory(POOL).GetPrototype
)


def message_class(full_name: str) -> Any:
    return _class_of(POOL.FindMessageTypeByName(full_name))


for _file in _FILES.file:
    POOL.Add(_file)
    for _message in _file.message_type:
        _class = globals()[_message.name] = message_class(f"{_file.package}.{_message.name}")
        _class.__module__ = __name__  # Lets pickle find it.
    globals().update({value.name: value.number for enum in _file.enum_type for value in enum.value})
    for _service in _file.service:
        for _method in _service.method:
            _kinds = (_method.client_streaming, _method.server_streaming)
            _name = f"{_service.name}.{_method.name}"
            STREAMING[_name] = _kinds
            ANSWER_TYPES[_name] = message_class(_method.output_type.lstrip("."))
