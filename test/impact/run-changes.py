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


def built(database, result):
    if str(result.status) != "success":
        return {"status": str(result.status)}
    try:
        return {"status": "success", "rows": digest(database, result.node.name)}
    except duckdb.Error:  # A view fails only when it is read.
        return {"status": "error"}


def tested(database, sql):
    """As `dbt test` judges it, at a small part of the cost: a test fails when its SQL gives a row."""
    try:
        return {"status": "fail" if database.execute(sql).fetchall() else "pass"}
    except duckdb.Error:
        return {"status": "error"}


with open("target/manifest.json") as file:
    tests = {id: node["compiled_code"] for id, node in json.load(file)["nodes"].items() if id.startswith("test.")}
# A run changes the manifest that it is given, so each gets a copy.
manifest = pickle.dumps(dbtRunner().invoke(["parse", "--quiet", "--no-write-json"]).result)
results = {}
for name, sql in json.loads(sys.argv[1]).items():
    os.makedirs(name)
    path = os.environ["WAREHOUSE"] = os.path.abspath(shutil.copy("warehouse.duckdb", name))
    with duckdb.connect(path) as database:
        database.execute(sql)
        # Not `build`, which would skip the models below a failing test and so hide what they do.
        done = dbtRunner(pickle.loads(manifest)).invoke(["run", "--log-level", "none", "--log-level-file", "none", "--no-write-json", "--target-path", "scratch"])
        if done.exception:
            raise done.exception
        results[name] = {result.node.unique_id: built(database, result) for result in done.result}
        results[name].update({id: tested(database, sql) for id, sql in tests.items()})

with open("results.json", "w") as file:
    json.dump(results, file)
