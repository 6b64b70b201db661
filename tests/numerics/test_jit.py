import os
import shutil
import subprocess
import sys
from pathlib import Path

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
