#!/bin/sh
# A C compiler that adds a line to $LOG each time it runs.
echo "$@" >> "$LOG"
exec cc "$@"
