"""Runs dbt on a copy of the database after each change, all in one process, since starting dbt is the slow part.

Takes a JSON object of names and SQL. Writes results.json: for each name, every node's status and a digest of its table.
"""
import hashlib, json, os, pickle, shutil, sys

import duckdb
from dbt.cli.main import dbtRunner


def digest(database, name):
    cursor = database.execute(f'select * from "{name}"')
    content = [[column[0] for column in cursor.description], sorted(map(repr, cursor.fetchall()))]
    return hashlib.sha256(repr(content).encode()).hexdigest()


# A run changes the manifest that it is given, so each gets a copy.
manifest = pickle.dumps(dbtRunner().invoke(["parse", "--quiet", "--no-write-json"]).result)
results = {}
for name, sql in json.loads(sys.argv[1]).items():
    os.makedirs(name)
    path = os.environ["WAREHOUSE"] = os.path.abspath(shutil.copy("warehouse.duckdb", name))
    with duckdb.connect(path) as database:
        database.execute(sql)
    nodes = results[name] = {}
    # Not `build`, which would skip the models below a failing test and so hide what they do.
    for command in ["run", "test"]:
        done = dbtRunner(pickle.loads(manifest)).invoke([command, "--log-level", "none", "--log-level-file", "none", "--no-write-json", "--target-path", "scratch"])
        if done.exception:
            raise done.exception
        for result in done.result:
            node = nodes[result.node.unique_id] = {"status": str(result.status)}
            if node["status"] == "success":
                with duckdb.connect(path) as database:
                    try:
                        node["rows"] = digest(database, result.node.name)
                    except duckdb.Error:  # A view fails only when it is read.
                        node["status"] = "error"

with open("results.json", "w") as file:
    json.dump(results, file)
