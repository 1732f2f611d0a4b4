"""One local Spark on loopback, which lives until its standard input closes.

dbt reaches it through Spark's Thrift server. Tests post {"sql", "settings"} to the other port, and get the rows.
The first line of output names both ports. Tables are kept in the working directory.
The argument is the class path of Delta Lake.
"""

import json
import socket
import sys
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pyspark.sql import SparkSession

HOST = "127.0.0.1"

with socket.create_server((HOST, 0)) as probe:
    thrift_port = probe.getsockname()[1]

spark = (
    SparkSession.builder.master("local[1]")
    .config(
        map={
            "spark.driver.host": HOST,
            "spark.driver.memory": "2g",
            # Thousands of small queries never repay the optimising compiler.
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -Duser.timezone=UTC",
            "spark.driver.extraClassPath": sys.argv[1],
            "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
            "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.databricks.delta.snapshotPartitions": "1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "1",
            "spark.sql.sources.parallelPartitionDiscovery.threshold": "10000",
            "spark.sql.files.openCostInBytes": "0",
            "spark.hadoop.hive.server2.thrift.bind.host": HOST,
            "spark.hadoop.hive.server2.thrift.port": str(thrift_port),
            "spark.hadoop.hive.server2.enable.doAs": "false",
        }
    )
    .enableHiveSupport()
    .getOrCreate()
)
spark.sql("show databases").collect()
spark._jvm.org.apache.spark.sql.hive.thriftserver.HiveThriftServer2.startWithContext(spark._jsparkSession.sqlContext())


@cache
def session_with(settings):
    session = spark.newSession()
    for name, value in settings:
        session.conf.set(name, value)
    return session


class Queries(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            rows = session_with(tuple(request["settings"].items())).sql(request["sql"]).collect()
            answer = {"rows": [row.asDict() for row in rows]}
        except Exception as error:
            answer = {"error": str(error)[:2000]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(answer, default=str).encode())

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer((HOST, 0), Queries)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(json.dumps({"host": HOST, "thrift": thrift_port, "queries": server.server_port}), flush=True)
sys.stdin.read()
