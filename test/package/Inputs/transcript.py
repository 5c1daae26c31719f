"""Runs the commands in a page's console blocks, and checks that they print what it shows."""
import re
import subprocess
import sys
from pathlib import Path

blocks = re.findall(r"^```console\n(.*?)^```", Path(sys.argv[1]).read_text(), re.M | re.S)
steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M)
assert steps, "the page has no commands"
for command, shown in steps:
    printed = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                             text=True).stdout
    assert printed == shown, f"{command} prints:\n{printed}"
