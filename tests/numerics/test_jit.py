import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import lagwire
from lagwire.numerics import jit

HEAD = f"from {jit.__name__} import kernel\n"
CALLER = """from lagwire.elsewhere.callee import inner
from lagwire.elsewhere.constants import FACTOR
@kernel
def outer(): return FACTOR * inner()
"""
RUN = """import logging; logging.basicConfig(); logging.getLogger("lagwire").setLevel("INFO")
from lagwire.caller import outer; print(outer())"""


def test_code_is_cached_until_a_callee_or_a_constant_in_any_folder_changes(tmp_path):
    package = shutil.copytree(Path(lagwire.__file__).parent, tmp_path / "lagwire")
    (package / "caller.py").write_text(HEAD + CALLER)
    (package / "elsewhere").mkdir()
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run(value, factor):
        (package / "elsewhere/callee.py").write_text(f"{HEAD}@kernel\ndef inner(): return {value}")
        (package / "elsewhere/constants.py").write_text(f"FACTOR = {factor}")
        command = [sys.executable, "-B", "-c", RUN]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.stdout.strip(), "Compiling" in done.stderr

    runs = [run(1, 1), run(1, 1), run(2, 1), run(2, 3)]
    assert runs == [("1", True), ("1", False), ("2", True), ("6", True)]


def double(number):
    return 2 * number


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Call a kernel as a new process would, and say whether it had to be compiled."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def run():
        compiled = jit.kernel(double)
        assert compiled(2) == 4
        return bool(compiled.stats.cache_misses)

    return run


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_cache_is_replaced(run, tmp_path, ending, share):
    run()
    (file,) = tmp_path.rglob(f"*.{ending}")
    os.truncate(file, int(share * file.stat().st_size))
    assert [run(), run()] == [True, False]


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_cache_that_cannot_be_read_or_written_is_passed_over(run, tmp_path, ending):
    run()
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.unlink()
    file.mkdir()  # Permissions would not stop an administrator.
    assert run()


def test_every_method_runs_from_the_cache_without_the_compiler():
    code = """import sys, lagwire
for method in lagwire.methods.NAMES:
    lagwire.infer("example:irma", method)
lagwire.infer("example:fission_yeast_trajectory")
print("numba.np.arraymath" in sys.modules)"""
    for _ in range(2):
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert done.stdout == "False\n"
