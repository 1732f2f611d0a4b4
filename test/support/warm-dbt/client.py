"""Stands on the PATH as dbt. The server's fork gets its arguments, folder, variables, streams and signals."""

import json
import os
import signal
import socket
import sys

connection = socket.socket(socket.AF_UNIX)
connection.connect(os.path.join(os.path.dirname(__file__), "socket"))
socket.send_fds(connection, [b"."], [0, 1, 2])
connection.sendall(json.dumps([sys.argv, os.getcwd(), dict(os.environ)]).encode() + b"\n")
answers = connection.makefile()
fork = int(answers.readline())
signal.signal(signal.SIGINT, lambda number, _: os.kill(fork, number))
# Reading to the end waits until the fork has let go of its database.
sys.exit(int(answers.read() or 2))
