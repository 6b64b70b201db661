import os
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import numpy as np
import proclimits
import pytest
import threadpoolctl

import lagwire
from lagwire import InputError
from lagwire.engine import budget
from lagwire.engine.runner import Runner, available_cores


def test_results_keep_the_order_of_the_chunks():
    second_is_done = threading.Event()

    def task(factor, chunk):
        second_is_done.set() if chunk else second_is_done.wait()
        return chunk * factor

    assert Runner(2).map(task, 10, range(4), "") == [0, 10, 20, 30]


def test_a_failed_chunk_fails_the_run():
    with pytest.raises(ZeroDivisionError):
        Runner(2).map(lambda _, chunk: 1 / chunk, None, [2, 1, 0, 3], "")


def test_blas_keeps_to_one_thread_inside_the_pool():
    def threads(*_):
        pools = threadpoolctl.threadpool_info()
        return {pool["num_threads"] for pool in pools if pool["user_api"] == "blas"}

    with threadpoolctl.threadpool_limits(2):
        assert Runner(2).map(threads, None, [0], "") == [{1}]


BLOCKED = """
import sys, threading
from lagwire import cli
from lagwire.engine.runner import Runner
def never_ends(*_):
    print("working", flush=True)
    threading.Event().wait()
cli.run = lambda _: Runner(1).map(never_ends, None, [0], "")
cli.main([])
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_does_not_wait_for_running_chunks():
    def hear_interrupts():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", BLOCKED], preexec_fn=hear_interrupts, **pipes
    ) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        assert run.communicate(timeout=60)[1] == "lagwire: Stopped.\n"
    assert run.returncode == 130


def test_a_terminal_gets_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    Runner(1).map(max, 0, [1, 2], "counting")
    assert "counting" in capsys.readouterr().err


@pytest.mark.parametrize("method", lagwire.methods.NAMES)
def test_a_job_that_cannot_fit_is_refused_before_it_starts(method, monkeypatch):
    data = lagwire.TimeSeries(np.random.default_rng(0).random((30, 5)))
    monkeypatch.setattr(budget, "free_memory", lambda: 0)
    monkeypatch.setattr(Runner, "map", None)
    with pytest.raises(InputError, match=r"would take about .* GiB is free.*`force=True`"):
        lagwire.infer(data, method)


def test_a_long_job_is_announced_and_a_very_long_one_needs_force(caplog):
    caplog.set_level("INFO", "lagwire")
    with pytest.raises(InputError, match=r"about 3 days.*Do less, or add `force=True`"):
        budget.check(3 * 86_400, 0, "Do less", force=False)
    budget.check(3 * 86_400, 0, "Do less", force=True)
    assert caplog.messages == ["This will take about 3 days and 0.1 GiB of memory."]


def test_the_memory_limit_of_a_job_or_container_counts(monkeypatch):
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: SimpleNamespace(available=2**27))
    with pytest.raises(InputError, match=r"only 0\.1 GiB is free"):
        budget.check(1, 2**28, "Do less", force=False)


@pytest.mark.parametrize(("quota", "threads"), [(None, 8), (0.5, 1), (2.5, 3), (16, 8)])
def test_the_threads_keep_to_a_container_s_quota(monkeypatch, quota, threads):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 8)
    monkeypatch.setattr(proclimits, "get_cpu_limit", lambda: quota)
    assert available_cores() == threads
