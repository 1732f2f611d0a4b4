"""fakesnow behind a pipe: a statement in JSON on each line in, and its rows or its error on each line out."""

import json
import re
import sys

import fakesnow
import snowflake.connector

# Two functions that fakesnow lacks. It sums as doubles whatever is no cast, so the second is put in one.
MACROS = [
    "as_varchar(v) as case when json_type(v) = 'VARCHAR' then v ->> '$' end",
    "from_hex_digits(digits) as cast('0x' || digits as bigint)",
]
HEX = re.compile(r"to_number\((substr\(.*?, 1, 15\)), 'X+'\)")


def text(value):
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)


with fakesnow.patch():
    connection = snowflake.connector.connect(database="db", schema="main")
    for macro in MACROS:
        connection._duck_conn.execute(f"create temporary macro {macro}")
    for line in sys.stdin:
        try:
            cursor = connection.cursor(snowflake.connector.DictCursor).execute(HEX.sub(r"cast(from_hex_digits(\1) as bigint)", json.loads(line)))
            answer = {"rows": [{name.lower(): text(value) for name, value in row.items()} for row in cursor.fetchall()]}
        except Exception as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)
