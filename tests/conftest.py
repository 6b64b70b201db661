import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

from lagwire.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    """With LAGWIRE_NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("LAGWIRE_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets."""
    folder = os.environ.get("LAGWIRE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the public data: set LAGWIRE_DATA to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def rscript():
    """Run R code after loading a package, and return what it prints."""

    def run(package, code):
        if not shutil.which("Rscript"):
            pytest.skip(f"needs R with {package}")
        load = f"if (!suppressMessages(require({package}))) quit(status=77)\n"
        done = subprocess.run(["Rscript", "-"], input=load + code, capture_output=True, text=True)
        if done.returncode == 77:
            pytest.skip(f"needs the R package {package}")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def cli(capsys):
    """Run a command line in this process, and return its status and output."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return run
