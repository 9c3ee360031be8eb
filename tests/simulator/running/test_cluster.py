"""A real scheduler and real workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
import pytest

import vm_sim
from tests.vm_sim.processes import OFTEN, command_line, games_saved, started, tables_in, wait_until

distributed = pytest.importorskip("distributed")

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
SHORT_TASKS = "from simulator.running.cluster import Cluster; Cluster.chunk_seconds = 0.1"
BOT_FILE = """\
from vm_sim import Bot

class Meek(Bot):
    def mirror(self, view):
        return False
"""


class Dask:
    def __init__(self, folder, processes):
        self.processes, file = processes, folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", str(file))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text())["address"]
        self.client = processes.enter_context(distributed.Client(self.address))

    def start(self, *args, python=None, **options):
        line = [python or sys.executable, "-P", "-m", "dask", *args, *ON_LOOPBACK]
        return self.processes.enter_context(started(line, **QUIET, **options))

    def workers(self, count, **options):
        args = ["worker", self.address, "--nthreads=1", "--no-nanny"]
        workers = [self.start(*args, **options) for _ in range(count)]
        self.client.wait_for_workers(count, timeout=120)
        return workers


@pytest.fixture
def dask(tmp_path):
    with ExitStack() as processes:
        yield Dask(tmp_path, processes)


def test_threads_and_a_cluster_that_loses_a_worker_give_the_same_tables(dask, tmp_path):
    (tmp_path / "meek.py").write_text(BOT_FILE)
    options = {"games": 50_000, "seed": 3, "bots": f"{tmp_path}/meek.py,baseline"}
    for workers in (1, 2):
        vm_sim.simulate(**options, workers=workers, charts=False, out=tmp_path / str(workers))
    doomed, _ = dask.workers(2)
    out = tmp_path / "cluster"
    args = [f"--{name}={value}" for name, value in options.items()]
    args += ["--no-charts", "--cluster", dask.address, "--out", out]
    line = command_line(*args, prelude=f"{OFTEN}; {SHORT_TASKS}")
    with started(line) as process:
        wait_until((out / "run.json").exists, process)
        (tmp_path / "meek.py").unlink()  # The workers must have it from the tasks.
        wait_until(lambda: games_saved(out), process)
        doomed.kill()
        assert games_saved(out) < options["games"]
        _, said = process.communicate(timeout=300)
    assert process.returncode == 0 and "Traceback" not in said
    assert tables_in(out) == tables_in(tmp_path / "1") == tables_in(tmp_path / "2")


@pytest.mark.versions
def test_local_workers_give_the_same_tables_and_rows(tmp_path):
    options = {"games": 2_000, "seed": 3, "workers": 1, "charts": False, "keep_games": True}
    vm_sim.simulate(**options, out=tmp_path / "threads")
    vm_sim.simulate(**options, out=tmp_path / "local", cluster="local")
    assert tables_in(tmp_path / "local") == tables_in(tmp_path / "threads")
    rows = [pd.read_parquet(tmp_path / name / "games") for name in ("local", "threads")]
    pd.testing.assert_frame_equal(*rows)


@pytest.mark.filterwarnings("ignore::vm_sim.VmSimWarning")
def test_a_worker_gets_a_bot_s_helper_and_tells_of_its_endless_loop(dask, tmp_path, caplog):
    (tmp_path / "spin.py").write_text("def spin(turn):\n    while turn:\n        turn |= 1\n")
    (tmp_path / "meek.py").write_text(
        "from spin import spin\n" + BOT_FILE.replace("False", "spin(view.turn) or False")
    )
    sooner = "import simulator.engine.faults as watch; watch.SLOW_SECONDS = 0.5\n"
    dask.workers(1, env=os.environ | {"DASK_DISTRIBUTED__WORKER__PRELOAD": repr([sooner])})
    with pytest.raises(vm_sim.RunError, match="Meek was stuck in one decision for 2 seconds"):
        vm_sim.simulate(
            bots=tmp_path / "meek.py",
            games=1,
            seed=1,
            cluster=dask.address,
            decision_limit=2,
            set={"deck.mirror": 20},
        )
    assert "Meek has been in one decision" in caplog.text
    assert vm_sim.simulate(games=10, cluster=dask.address, charts=False).games == 10


def test_no_scheduler(monkeypatch, tmp_path):
    monkeypatch.setattr("simulator.running.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as deaf, pytest.raises(vm_sim.RunError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        vm_sim.simulate(cluster=f"127.0.0.1:{deaf.getsockname()[1]}", out=tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_no_workers_and_then_a_worker_with_another_version(dask, monkeypatch, tmp_path):
    monkeypatch.setattr("simulator.running.cluster.NO_WORKER_SECONDS", 1)
    with pytest.raises(vm_sim.RunError, match="has no workers"):
        vm_sim.simulate(cluster=dask.address)
    other = "import simulator.basics.version; simulator.basics.version.VERSION = '0.0.1'"
    dask.workers(1, env=os.environ | {"DASK_DISTRIBUTED__WORKER__PRELOAD": repr([other + "\n"])})
    with pytest.raises(vm_sim.RunError, match=r"has vm-sim 0\.0\.1 .*Install the same"):
        vm_sim.simulate(cluster=dask.address)


def test_a_worker_on_another_python_is_named_even_if_it_joins_late(dask, tmp_path):
    dask.workers(1)
    out = tmp_path / "run"
    line = command_line("--games", "1e12", "--cluster", dask.address, "--out", out, prelude=OFTEN)
    # OTHER_PYTHON can name a real one, with the same Dask. Otherwise the worker only claims it.
    real = os.environ.get("OTHER_PYTHON")
    claim = "import sys; sys.version_info = (3, 99, 0, 'final', 0)\n"
    preload = {} if real else {"DASK_DISTRIBUTED__WORKER__PRELOAD": repr([claim])}
    with started(line) as process:
        wait_until(lambda: games_saved(out), process)
        args = ["worker", dask.address, "--nthreads=1", "--no-nanny"]
        stranger = dask.start(*args, python=real, env=os.environ | preload)
        _, said = process.communicate(timeout=120)
    assert process.returncode == 1 and "A worker has Python 3." in said
    with pytest.raises(vm_sim.RunError, match=r"The worker \S+ has Python 3\.\d+, but this is"):
        vm_sim.simulate(cluster=dask.address)
    assert stranger.poll() is None


@pytest.mark.versions
def test_a_scheduler_that_dies_ends_the_run_with_one_message(dask, tmp_path):
    dask.workers(1)
    dask.client.close()
    out = tmp_path / "run"
    line = command_line("--games", "1e12", "--cluster", dask.address, "--out", out, prelude=OFTEN)
    with started(line) as process:
        wait_until(lambda: games_saved(out), process)
        dask.scheduler.kill()
        _, said = process.communicate(timeout=60)
    assert process.returncode == 1 and "Traceback" not in said
    assert "has stopped answering" in said and "To go on: vm-sim --resume" in said
