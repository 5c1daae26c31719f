"""Runs a command with ever more memory. Until it succeeds it must report the lack, and no more."""

import os
import resource
import subprocess
import sys


def run(command: list[str], limit: int) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))


def main(command: list[str]) -> None:
    limit = 4 << 20
    while run([command[0], "--version"], limit).returncode:
        limit += 256 << 10
    files = os.listdir()
    first = limit
    while (done := run(command, limit)).returncode:
        assert done.returncode == 1 and "memory" in done.stderr, (limit, done)
        assert os.listdir() == files, (limit, os.listdir())
        limit += limit // 20
    assert limit > first, "memory never ran out"


main(sys.argv[1:])
