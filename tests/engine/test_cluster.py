"""A real scheduler and worker processes, on loopback."""

import os
import pickle
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import lagwire
from lagwire.engine.cluster import Cluster, connected
from lagwire.engine.runner import Runner
from lagwire.methods.posterior import variant
from lagwire.methods.posterior.settings import Budget, Effort

distributed = pytest.importorskip("distributed")
cloudpickle = pytest.importorskip("cloudpickle")
# The workers cannot import this file.
cloudpickle.register_pickle_by_value(sys.modules[__name__])


@pytest.fixture(scope="module")
def client():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize(
    ("example", "method"),
    [
        *(("irma", name) for name in lagwire.methods.NAMES),
        ("fission_yeast_trajectory", "posterior"),
    ],
)
def test_results_equal_the_local_run_s(client, example, method):
    data = lagwire.example(example)
    here, there = (lagwire.infer(data, method, scheduler=place) for place in (None, client))
    assert_frame_equal(there.edges, here.edges, check_exact=True)
    assert there.model == here.model


def test_the_command_takes_an_address(client, cli):
    arguments = ("infer", "example:irma", "--method", "mibni")
    assert cli(*arguments, "--scheduler", client.scheduler.address).stdout == cli(*arguments).stdout


def test_the_data_arrive_once_on_each_worker(client):
    def whose_copy(shared, chunk):
        return os.getpid(), id(shared)

    copies = set(Runner(1, Cluster(client)).map(whose_copy, [1, 2], range(40), ""))
    assert len(copies) == len(dict(copies))


def test_idle_workers_keep_their_copies_until_the_run_ends(client):
    def keys():
        return client.run_on_scheduler(lambda dask_scheduler: set(dask_scheduler.tasks))

    def holders(kind):
        client.amm.run_once()  # Dask's hunt for spare copies, which runs every two seconds.
        own = client.who_has().items()
        return [len(workers) for key, workers in own if key.startswith(kind) and key not in earlier]

    client.wait_for_workers(2)
    earlier = keys()
    with connected(client) as cluster:
        for _ in cluster.completed(lambda *_: None, np.arange(50_000), {0: None}):
            assert holders("_Parcel") == [2]
        assert holders("ndarray") == [2]
    deadline = time.monotonic() + 30
    while keys() - earlier and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not keys() - earlier


def test_posterior_sends_its_data_once_and_no_terms(client, monkeypatch):
    data = lagwire.simulation.linear(variables=40, points=1500, seed=0).data
    quick, sizes = variant(budget=Budget(efforts=(Effort(np.inf, (1, 1, 1), (8, 8)),))), []
    scatter = client.scatter

    def counted(items, **options):
        sizes.append(len(pickle.dumps(items)))
        return scatter(items, **options)

    monkeypatch.setattr(client, "scatter", counted)
    there = quick(data, scheduler=client)
    assert_frame_equal(there.edges, quick(data).edges, check_exact=True)
    # In single precision: first the data, and then the levels that each round estimates.
    assert max(sizes) < 2 * 4 * data.values.size


def test_an_array_is_sent_again_only_when_its_holders_have_died(client):
    def whose_copy(shared, _):
        held = distributed.get_worker().data
        return shared[0][7], {key for key in held if key.startswith("ndarray")}

    runner, data = Runner(1, Cluster(client)), np.arange(50_000)
    first, second = (runner.map(whose_copy, (data.copy(), n), [0], "")[0] for n in range(2))
    assert len(first[1] & second[1]) == len(second[1]) > 0
    client.restart_workers(list(client.nthreads()))
    assert runner.map(whose_copy, (data, 2), [0], "")[0][0] == 7


def test_a_failed_chunk_fails_the_run(client):
    with pytest.raises(ZeroDivisionError):
        Runner(1, Cluster(client)).map(lambda _, chunk: 1 / chunk, None, [1, 0], "")


@pytest.mark.parametrize("deaths", [[7], [7, 20, 33]])
def test_workers_that_die_mid_run_lose_nothing(client, deaths, tmp_path):
    def square_or_die(folder, chunk):
        grave = Path(folder, str(chunk))
        if chunk in deaths and not grave.exists():
            grave.touch()
            os._exit(1)
        return chunk**2

    client.wait_for_workers(2)
    assert Runner(1, Cluster(client)).map(square_or_die, tmp_path, range(40), "") == [
        n**2 for n in range(40)
    ]
    assert len(list(tmp_path.iterdir())) == len(deaths)


def test_a_missing_extra_gives_the_command_that_installs_it(monkeypatch, cli):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = cli("infer", "example:irma", "--scheduler", "tcp://127.0.0.1:1")
    assert done.returncode == 2
    assert 'pip install ".[dask]"' in done.stderr


def test_a_chunk_that_dask_gives_up_on_is_one_message(client):
    def kill(*_):
        raise distributed.KilledWorker("chunk", SimpleNamespace(address="worker"), 3)

    with pytest.raises(lagwire.InputError, match="workers keep dying"):
        Runner(1, Cluster(client)).map(kill, None, [0], "")


SCHEDULER = """
import asyncio, distributed
async def serve():
    local = {"host": "127.0.0.1", "port": 0, "dashboard_address": "127.0.0.1:0"}
    async with distributed.Scheduler(**local) as scheduler:
        async with distributed.Worker(scheduler.address, **local):
            print(scheduler.address, flush=True)
            await scheduler.finished()
asyncio.run(serve())
"""


def test_a_scheduler_that_dies_mid_run_is_one_message():
    def die(*_):
        os._exit(1)  # The worker shares the scheduler's process.

    with subprocess.Popen([sys.executable, "-c", SCHEDULER], stdout=subprocess.PIPE) as scheduler:
        try:
            address = scheduler.stdout.readline().decode().strip()
            with (
                distributed.Client(address, timeout=1, set_as_default=False) as client,
                pytest.raises(lagwire.InputError, match=r"scheduler was lost.*`checkpoint=`"),
                connected(client),
            ):
                Runner(1, Cluster(client)).map(die, None, [0], "")
        finally:
            scheduler.kill()
