"""Dask, against a real scheduler and real worker processes, all on loopback."""

import importlib
import json
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import distributed
import pandas as pd
import pytest
from processes import started, wait_until

import dragulji as dg
from dragulji.analysis.compute import cluster, cluster_tasks
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.runs import folder as run_folder
from dragulji.sim.play.job import Branch, Job

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
LINEUP = ["greedy:pass=distance>=5", "strong", "random"]


@contextmanager
def running_scheduler(folder):
    """Yield its process and a client. It has a folder of its own, and no Dragulji on its path."""
    file = folder / "scheduler.json"

    def address():
        with suppress(OSError, ValueError):
            return json.loads(file.read_text())["address"]

    command = ("-m", "distributed.cli.dask_scheduler", *LOOPBACK, "--port", 0)
    with (
        started(*command, "--scheduler-file", file, cwd=folder, env=None) as process,
        distributed.Client(wait_until(address), set_as_default=False) as client,
    ):
        yield process, client


@contextmanager
def running_worker(client, folder):
    """Yield its process and its address."""
    before = set(client.nthreads())
    command = ("-m", "distributed.cli.dask_worker", client.scheduler.address, *LOOPBACK)
    with started(*command, "--no-nanny", "--nthreads", 1, cwd=folder) as process:
        (address,) = wait_until(lambda: set(client.nthreads()) - before)
        yield process, address


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    dg.simulate(2, 1, "greedy", rows=False)  # so that workers find the kernel compiled
    folder = tmp_path_factory.mktemp("cluster")
    with running_scheduler(folder) as (_, client), running_worker(client, folder):
        yield client


def test_an_address_gives_the_result_of_threads(cli, client):
    command = ("simulate", "--deals", 1700, "--policy", *LINEUP, "--json")
    assert cli(*command, "--scheduler", client.scheduler.address).json == cli(*command).json


def test_a_task_of_several_chunks_gives_the_same_totals(client, monkeypatch):
    sent, send = [], client.map

    def noted(play, jobs, tasks, **options):
        sent.extend(map(len, tasks))
        return send(play, jobs, tasks, **options)

    monkeypatch.setattr(client, "map", noted)
    monkeypatch.setattr(cluster, "chunks_a_task", lambda chunks, threads: 3)
    run = dg.simulate(3, 3700, "greedy", rows=False, scheduler=client)
    assert sent == [3, 3, 2]
    pd.testing.assert_frame_equal(run.summary(), dg.simulate(3, 3700, "greedy").summary())
    assert run.checksum == dg.simulate(3, 3700, "greedy", rows=False).checksum


@pytest.mark.parametrize(
    ("chunks", "threads", "size"),
    [(20_000, 16, 1), (20_000, 1000, 20), (10**6, 1000, 20), (2500, 1000, 2), (0, 1000, 1)],
)
def test_tasks_grow_with_the_cluster_but_leave_no_thread_idle(chunks, threads, size):
    assert cluster.chunks_a_task(chunks, threads) == size


def test_a_client_stays_open_and_rows_come_back(client, tmp_path):
    run = dg.simulate(3, 1200, LINEUP, out=tmp_path, scheduler=client)
    pd.testing.assert_frame_equal(run.rows(), dg.simulate(3, 1200, LINEUP).rows())
    assert client.submit(abs, -1).result() == 1


def test_other_commands_use_the_same_seam(cli, client):
    command = ("compare", "racer", "greedy", "--deals", 800, "--json")
    assert cli(*command, "--scheduler", client.scheduler.address).json == cli(*command).json


def test_a_worker_killed_mid_run_changes_nothing(client, tmp_path, monkeypatch):
    save_part, killed = run_folder.RunFolder.save_part, []
    with running_worker(client, tmp_path) as (victim, address):

        def save_and_kill(folder, new):
            save_part(folder, new)
            if not killed and (client.processing()[address] or client.has_what()[address]):
                victim.kill()
                killed.append(new.part.deals.stop)

        monkeypatch.setattr(run_folder.RunFolder, "save_part", save_and_kill)
        run = dg.simulate(4, 15_000, "greedy", scheduler=client)
    assert killed[0] < 15_000
    assert run.to_dict() == dg.simulate(4, 15_000, "greedy", rows=False).to_dict()


def test_users_policies_travel_without_their_files(client, tmp_path, monkeypatch):
    (tmp_path / "my_helpers.py").write_text(
        "from numba import njit\n@njit\ndef far(distance):\n    return distance >= 5\n"
    )
    (tmp_path / "my_module.py").write_text(
        "import my_helpers\ndef cautious(view):\n    return my_helpers.far(view.distance)\n"
    )
    (tmp_path / "beside.py").write_text(
        "from numba import njit\n@njit\ndef even(n):\n"
        "    return True if n == 0 else not even(n - 1)\n"
    )
    (tmp_path / "own.py").write_text(
        "import beside\ndef take_pile(view):\n    return beside.even(view.round)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    cautious = importlib.import_module("my_module").cautious
    lineup = [dg.Policy("greedy", should_pass=cautious), f"{tmp_path / 'own.py'}:take_pile"]
    here = dg.simulate(2, 1100, lineup, rows=False).to_dict()
    assert here["seats"][0]["pass_rate"] > 0
    assert dg.simulate(2, 1100, lineup, rows=False, scheduler=client).to_dict() == here


def test_a_plain_python_policy_travels_with_its_objects_and_parameters(client):
    limits = {"far": [3]}
    mine = dg.Policy("greedy", should_pass=lambda v, more=0: v.distance >= limits["far"][0] + more)
    there = dg.simulate(2, 100, dg.Policy(mine, more=2), rows=False, scheduler=client)
    assert there.checksum == dg.simulate(2, 100, "greedy:pass=distance>=5", rows=False).checksum


def test_a_policys_failure_on_a_worker_is_the_same_error(client):
    policy, messages = dg.Policy("greedy", discard=lambda view: 99), []
    for scheduler in (None, client):
        with pytest.raises(dg.InputError, match="not a card") as failure:
            dg.simulate(2, 2000, policy, rows=False, scheduler=scheduler)
        messages.append(str(failure.value))
    assert messages[0] == messages[1]


@contextmanager
def pretending(client, module, name):
    def swap(value):
        found = importlib.import_module(module)
        was = getattr(found, name)
        setattr(found, name, value)
        return was

    ((address, was),) = client.run(swap, "0.0.0").items()
    try:
        yield address
    finally:
        client.run(swap, was)


@pytest.mark.parametrize(
    "differing", [("dragulji._version", "VERSION"), ("dragulji.sim.machine.jit", "SOURCE_DIGEST")]
)
def test_a_worker_on_another_version_is_named(cli, client, tmp_path, differing):
    with ExitStack() as stack:
        opened_before = stack.enter_context(open_workers(scheduler=client))
        address = stack.enter_context(pretending(client, *differing))
        outcome = cli(
            "simulate", "--scheduler", client.scheduler.address, "--out", tmp_path / "run"
        )
        with pytest.raises(dg.InputError, match="same version on every worker"):
            dg.simulate(2, 10, "greedy", rows=False, scheduler=opened_before)
    assert outcome.status == 2
    assert f"the worker {address} has Dragulji" in outcome.err and "0.0.0" in outcome.err
    assert not list(tmp_path.iterdir())


def test_an_unreachable_scheduler_is_a_clear_error(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        outcome = cli("simulate", "--scheduler", address, "--out", tmp_path / "run")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert f"cannot reach the scheduler {address}" in outcome.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("address", ["", "127.0.0.1", "tcp://127.0.0.1:port", "web://127.0.0.1:1"])
def test_a_malformed_address_is_a_clear_error(cli, address):
    outcome = cli("simulate", "--scheduler", address)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1) and "scheduler" in outcome.err


def test_no_workers_and_a_lost_scheduler_are_clear_errors(cli, tmp_path, monkeypatch):
    with running_scheduler(tmp_path) as (scheduler, client):
        address, out = client.scheduler.address, tmp_path / "run"
        with monkeypatch.context() as patch:
            patch.setattr(cluster, "WAIT_FOR_WORKERS_SECONDS", 0)
            assert "has had no workers" in cli("simulate", "--scheduler", address).err

        save_part = run_folder.RunFolder.save_part
        with running_worker(client, tmp_path), monkeypatch.context() as patch:
            client.close()
            patch.setattr(cluster, "CONNECT_SECONDS", 2)
            patch.setattr(
                run_folder.RunFolder, "save_part", lambda *new: (save_part(*new), scheduler.kill())
            )
            command = ("simulate", "--deals", 8000, "--policy", "greedy", "--json")
            outcome = cli(*command, "--out", out, "--scheduler", address)
    assert outcome.status == 2 and "lost the connection to the scheduler" in outcome.err
    assert cli(*command, "--out", out, "--resume").json == cli(*command).json


def test_local_is_quiet_private_and_needs_no_main_guard(tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        "import psutil, dragulji as dg\n"
        "from dragulji.analysis.compute.workers import open_workers\n"
        "with open_workers(scheduler='local', threads=1) as workers:\n"
        "    print(dg.simulate(4, 1100, 'greedy', scheduler=workers).checksum)\n"
        "    ours = [psutil.Process(), *psutil.Process().children(recursive=True)]\n"
        "    print({c.laddr.ip for p in ours for c in p.net_connections()})\n"
    )
    expected = dg.simulate(4, 1100, "greedy", rows=False).checksum
    with started(script, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.communicate(timeout=120) == (f"{expected}\n{{'127.0.0.1'}}\n", "")


def test_a_workers_threads_take_turns_at_a_plain_python_policy():
    inside = []

    def should_pass(view):
        inside.append(view.distance)
        time.sleep(0.0005)
        return inside.pop(0) >= 5

    mine = dg.Policy("greedy", should_pass=should_pass, compiled=False)
    job = Job(dg.Rules(), (mine.seated(2, dg.Rules()),), (Branch((0, 0)),), 0, ("chips",))
    packed = cluster_tasks.pack(job, lambda fields, deals: fields["chips"].tolist())
    tasks = [[range(100)], [range(100, 200)]]
    alone = [cluster_tasks.play_packed(packed, task) for task in tasks]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(cluster_tasks.play_packed, [packed] * 2, tasks)) == alone
