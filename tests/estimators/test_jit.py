import os
import shutil
import subprocess
import sys
from pathlib import Path

import lagwire

CALLEE = "from lagwire.estimators.jit import kernel\n@kernel\ndef inner(): return {}\n"
CALLER = """from lagwire.estimators.callee import inner
from lagwire.estimators.jit import kernel
@kernel
def outer(): return inner()
"""
RUN = """import logging; logging.basicConfig(); logging.getLogger("lagwire").setLevel("INFO")
from lagwire.estimators.caller import outer; print(outer())"""


def test_code_is_cached_until_a_callee_in_another_file_changes(tmp_path):
    shutil.copytree(Path(lagwire.__file__).parent, tmp_path / "lagwire")
    (tmp_path / "lagwire/estimators/caller.py").write_text(CALLER)
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run(value):
        (tmp_path / "lagwire/estimators/callee.py").write_text(CALLEE.format(value))
        command = [sys.executable, "-B", "-c", RUN]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.stdout.strip(), "Compiling" in done.stderr

    assert [run(1), run(1), run(2)] == [("1", True), ("1", False), ("2", True)]
