"""Holds nn/export/onnx.proto against ONNX's own schema, of which it must be a part.

Usage: onnx_schema.py SCHEMA    SCHEMA is what `protoc --descriptor_set_out` makes of our file

A reader skips a field whose number it does not know, so onnx.checker alone could miss a wrong one.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet


def facts(messages: Any, outer: str = "") -> Iterator[str]:
    for message in messages:
        name = outer + message.name
        for field in message.field:
            kind = field.label, field.type, field.type_name, field.options.packed
            yield f"{name}.{field.name} = {field.number}, of kind {kind}"
        for enum in message.enum_type:
            yield from (f"{name}.{value.name} = {value.number}" for value in enum.value)
        yield from facts(message.nested_type, name + ".")


def main() -> int:
    our_file = FileDescriptorSet.FromString(Path(sys.argv[1]).read_bytes()).file[0]
    their_file = FileDescriptorProto.FromString(onnx.ModelProto.DESCRIPTOR.file.serialized_pb)
    ours = set(facts(our_file.message_type))
    wrong = ours - set(facts(their_file.message_type))
    for fact in sorted(wrong):
        print("ONNX's schema does not have", fact)
    print(f"{len(ours) - len(wrong)} passed, {len(wrong)} failed")
    return 0 if ours and not wrong else 1


if __name__ == "__main__":
    sys.exit(main())
