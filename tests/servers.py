"""Real servers on loopback for the tests. `python tests/servers.py` keeps a Spark cluster up until Ctrl-C."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from glob import glob
from pathlib import Path
from typing import NamedTuple

HOST = "127.0.0.1"
PASSWORD = "p4ss-w0rd"


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _serving(command, port, log, stop=None, **options):
    with log.open("w") as out:
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=out, start_new_session=True, **options)
    try:
        deadline = time.time() + 120
        while True:
            with suppress(OSError), socket.create_connection((HOST, port), 1):
                break
            if process.poll() is not None or time.time() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()[-3000:]}")
            time.sleep(0.2)
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, stop or signal.SIGKILL)
        process.wait()


@contextmanager
def postgres():
    """Gives the URL of a new server."""
    programs = Path(shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"))).parent
    # PostgreSQL refuses to run as root.
    user, port = {"user": "nobody"} if os.geteuid() == 0 else {}, free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, **user)
        setup = [
            programs / "initdb",
            "-D",
            "data",
            "-U",
            "analyst",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ]
        subprocess.run(setup, cwd=folder, check=True, stdout=subprocess.DEVNULL, **user)
        command = [programs / "postgres", "-D", "data", "-h", HOST, "-p", port, "-k", "", "-c", "log_statement=all"]
        with _serving(command, port, folder / "log", signal.SIGQUIT, cwd=folder, **user):
            while "ready to accept" not in (folder / "log").read_text():
                time.sleep(0.1)
            yield f"postgresql://analyst:{PASSWORD}@{HOST}:{port}/postgres", folder / "log"


class Cluster(NamedTuple):
    url: str
    workers: list

    def publish(self, name, parquet):
        """Makes Parquet files a table."""
        from pyspark.sql.connect.session import SparkSession

        session = SparkSession(self.url)
        session.sql(f"CREATE TABLE {name} USING parquet LOCATION '{parquet}'")
        session.stop()


@contextmanager
def spark():
    """A standalone master, two workers and a Connect server. Spark from pip has no start scripts."""
    import pyspark

    programs, master, connect = Path(pyspark.__file__).with_name("bin"), free_port(), free_port()
    environment = os.environ | {
        "SPARK_LOCAL_IP": HOST,
        "SPARK_HOME": str(programs.parent),
        "PYSPARK_PYTHON": sys.executable,
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, ExitStack() as running:
        folder, address = Path(name), f"spark://{HOST}:{master}"

        def start(role, port, *command):
            options = {
                "cwd": folder,
                "env": environment
                | {"SPARK_LOCAL_DIRS": name, "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"},
            }
            return running.enter_context(_serving(command, port, folder / f"{role}.log", **options))

        def node(role, kind, port, *more):
            return start(
                role,
                port,
                programs / "spark-class",
                f"org.apache.spark.deploy.{kind}",
                "--host",
                HOST,
                "--port",
                port,
                "--webui-port",
                free_port(),
                *more,
            )

        node("master", "master.Master", master)
        workers = [
            node(w, "worker.Worker", free_port(), "--cores", 1, "--memory", "2g", "--work-dir", folder / w, address)
            for w in ("a", "b")
        ]
        settings = {
            "connect.grpc.binding.address": HOST,
            "connect.grpc.binding.port": connect,
            "driver.host": HOST,
            "executor.memory": "2g",
            "ui.enabled": "false",
            "sql.shuffle.partitions": 4,
        }
        options = [word for key, value in settings.items() for word in ("--conf", f"spark.{key}={value}")]
        server = "org.apache.spark.sql.connect.service.SparkConnectServer"
        start(
            "connect",
            connect,
            programs / "spark-submit",
            "--class",
            server,
            "--master",
            address,
            *options,
            "spark-internal",
        )
        yield Cluster(f"sc://{HOST}:{connect}", workers)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt), spark() as cluster:
        print(f"Spark Connect is at {cluster.url}. Ctrl-C stops it.", flush=True)
        signal.pause()
