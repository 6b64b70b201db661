import subprocess
import sys

import pytest

# A cap on the size of files fails a write just as a full disk does.
FULL_DISK = """
import resource, sys
import lagwire
from lagwire.cli import main
lagwire.mider(lagwire.example("irma"), max_lag=1, alpha=1).save("result.json")
lagwire.load("result.json").save("whole.pdf")  # Fills the caches while there is room.
resource.setrlimit(resource.RLIMIT_FSIZE, (200, resource.RLIM_INFINITY))
print([main(["export", "result.json", "-o", name]) for name in sys.argv[1:]])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_full_disk_is_one_message_and_leaves_no_file(tmp_path):
    names = ["a.tsv", "a.xlsx", "a.mat", "a.pdf"]
    command = [sys.executable, "-c", FULL_DISK, *names]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "[2, 2, 2, 2]\n", done.stderr
    assert done.stderr.splitlines() == [
        f"lagwire: Cannot write {name}: File too large. Choose another place." for name in names
    ]
    assert {path.name for path in tmp_path.iterdir()} == {"result.json", "whole.pdf"}
