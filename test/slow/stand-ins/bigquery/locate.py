"""Prints where the zetasql package keeps its WebAssembly, and the descriptors of its service's messages."""

import base64
import json
import re

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from zetasql.core.wasm_client import get_tzinfo_dir
from zetasql.wasi import get_wasm_path
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2

files = {}


def add(file):
    if file.name not in files:
        files[file.name] = file
        for dependency in file.dependencies:
            add(dependency)


def camel_case(messages):
    for message in messages:
        camel_case(message.nested_type)
        for field in message.field:
            field.json_name = re.sub("_(.)", lambda match: match[1].upper(), field.name)


add(local_service_pb2.DESCRIPTOR)
descriptors = FileDescriptorSet()
for file in files.values():
    file.CopyToProto(descriptors.file.add())
    camel_case(descriptors.file[-1].message_type)

encoded = base64.b64encode(descriptors.SerializeToString()).decode()
print(json.dumps({"wasm": str(get_wasm_path()), "zones": get_tzinfo_dir(), "descriptors": encoded}))
