"""Reads [old, new] pairs of Avro schemas, and prints Apache Avro's [backward, forward] for each."""

import json
import sys

from avro.compatibility import ReaderWriterCompatibilityChecker, SchemaCompatibilityType
from avro.schema import parse


def reads(reader, writer):
    result = ReaderWriterCompatibilityChecker().get_compatibility(reader, writer)
    return result.compatibility is SchemaCompatibilityType.compatible


with open(sys.argv[1]) as file:
    pairs = [[parse(json.dumps(schema)) for schema in pair] for pair in json.load(file)]
print(json.dumps([[reads(new, old), reads(old, new)] for old, new in pairs]))
