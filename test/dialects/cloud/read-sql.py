"""Parses each statement on stdin with sqlglot, in the dialect named. Prints its error, or its names and strings."""

import json
import sys

import sqlglot
from sqlglot import exp


def read(sql):
    try:
        tree = sqlglot.parse_one(sql, dialect=sys.argv[1])
    except sqlglot.errors.SqlglotError as error:
        return {"error": f"{error}\n{sql}"}
    if isinstance(tree, exp.Command):
        return {"error": f"Not understood: {sql}"}
    return {
        "names": sorted({name.this for name in tree.find_all(exp.Identifier) if not name.quoted}),
        "quoted": [name.this for name in tree.find_all(exp.Identifier) if name.quoted],
        "strings": [literal.this for literal in tree.find_all(exp.Literal) if literal.is_string],
    }


json.dump([read(sql) for sql in json.load(sys.stdin)], sys.stdout)
