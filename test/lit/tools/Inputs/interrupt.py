"""Runs a command, interrupts it once a file matches the pattern, and checks that this kills it."""
import glob
import signal
import subprocess
import sys
import time

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
tool = subprocess.Popen(sys.argv[2:])
while tool.poll() is None and not glob.glob(sys.argv[1]):
    time.sleep(0.01)
tool.send_signal(signal.SIGINT)
sys.exit(tool.wait() != -signal.SIGINT)
