"""Checks that tinyhlo-opt calls parts of the given bytecode truncated."""
import subprocess
import sys
from pathlib import Path

whole = Path(sys.argv[1]).read_bytes()
for size in [*range(4, 40), *range(40, len(whole), 37), len(whole) - 1]:
    done = subprocess.run(["tinyhlo-opt", "-"], input=whole[:size], capture_output=True)
    assert f"truncated: it ends after {size} bytes".encode() in done.stderr, (size, done.stderr)
