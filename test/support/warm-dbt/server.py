"""Imports dbt once, and forks for each call of the client. Starting dbt takes longer than most of its runs."""

import atexit
import gc
import json
import os
import signal
import socket
import socketserver
import sys
import threading
from pathlib import Path

import dbt.adapters.postgres
import dbt.task.build
from dbt.cli.main import cli, dbtRunner
from dbt.deprecations import reset_deprecations
from dbt_common.tests import enable_test_caching


def warm(folder: Path) -> None:
    """Fills the caches that dbt's own tests use, which are keyed by the text of a macro."""
    enable_test_caching()
    (folder / "dbt_project.yml").write_text("name: warm\nprofile: warm\n")
    (folder / "profiles.yml").write_text("warm: {target: dev, outputs: {dev: {type: duckdb}}}\n")
    (folder / "models").mkdir()
    (folder / "models/one.sql").write_text("select 1 as id\n")
    (folder / "models/one.yml").write_text(
        "sources: [{name: raw, tables: [{name: two}]}]\n"
        "models: [{name: one, columns: [{name: id, data_tests: [unique]}]}]\n"
    )
    os.chdir(folder)
    # The static parser starts threads, which a fork would wait for in vain.
    assert dbtRunner().invoke(["parse", "--no-static-parser", "--log-level=none", "--log-level-file=none"]).success
    reset_deprecations()
    gc.freeze()


class Call(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        for number, stream in enumerate(socket.recv_fds(self.request, 1, 3)[1]):
            os.dup2(stream, number)
        sys.argv, folder, variables = json.loads(self.rfile.readline())
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(variables)
        self.wfile.write(b"%d\n" % os.getpid())
        threading.Thread(target=self.die_with_client, daemon=True).start()
        try:
            cli(prog_name="dbt")
        except SystemExit as ended:
            atexit._run_exitfuncs()
            sys.stdout.flush()
            self.wfile.write(b"%d\n" % (ended.code or 0))
            os._exit(0)

    def die_with_client(self) -> None:
        self.request.recv(1)
        os._exit(1)


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    request_queue_size = 64


if __name__ == "__main__":
    home = Path(sys.argv[1])
    warm(home)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with Server(str(home / "socket"), Call) as server:
        print("ready", flush=True)
        server.serve_forever()
