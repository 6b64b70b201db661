"""What goes wrong around any command: its name, and the place that its results go to."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


def command(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [sys.executable, "-m", "lagwire", *arguments],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": ""} | environment,
    )


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("infr x", "Did you mean 'infer'?"),
        ("atractors", "Did you mean 'attractors'?"),
        ("x.csv", "Choose from infer, inspect"),
        ("--seed 1 infer x", "Choose from infer, inspect"),
        ("--zzz", "Choose from infer, inspect"),
    ],
)
def test_a_mistyped_command_gets_the_right_one(cli, line, advice):
    done = cli(*line.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert advice in done.stderr


def test_help_may_come_before_the_command(cli):
    assert "--stability" in cli("--help", "infer").stdout


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_redirected_results_are_utf_8_in_any_locale(tmp_path, encoding):
    table = "time\tNF-\u03baB\tp53\n0\t1\t2\n1\t3\t5\n2\t4\t1\n".encode()
    (tmp_path / "d.tsv").write_bytes(table)
    done = command("prepare", tmp_path / "d.tsv", PYTHONIOENCODING=encoding)
    assert (done.returncode, done.stdout.splitlines()) == (0, table.splitlines())


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("line", ["inspect example:irma", "prepare example:fission_yeast"])
def test_a_full_disk_under_standard_output_is_one_message(line):
    with Path("/dev/full").open("wb") as full:
        done = command(*line.split(), stdout=full)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(b"lagwire: Cannot use the output: No space")


@pytest.mark.parametrize(("arguments", "is_tuned"), [(None, True), (["--version"], False)])
def test_only_a_process_of_its_own_collects_garbage_rarely(arguments, is_tuned):
    code = f"""import atexit, gc; from lagwire.cli import main
usual = gc.get_threshold()
atexit.register(lambda: print(gc.get_threshold() > usual, gc.get_freeze_count() > 10_000))
main({arguments})"""
    done = subprocess.run([sys.executable, "-c", code, "--version"], capture_output=True, text=True)
    assert done.stdout.split()[-2:] == [str(is_tuned)] * 2


def test_a_short_run_never_stops_to_collect_garbage():
    code = """import gc; from lagwire.cli import main
usual, passes = gc.get_threshold(), []
gc.callbacks.append(lambda *_: passes.append(gc.get_threshold() != usual))
print(main(), sum(passes))"""
    line = [sys.executable, "-c", code, "infer", "example:cell_cycle"]
    subprocess.run(line, capture_output=True)  # Compiling does make garbage.
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.stdout.split()[-2:] == ["0", "0"]
