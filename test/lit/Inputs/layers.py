"""Checks that each folder includes only those above it in the table of docs/architecture.md."""
import re
import sys
from pathlib import Path
from typing import Iterator


def faults(root: Path) -> Iterator[str]:
    section = (root / "docs/architecture.md").read_text("utf-8").split("## Folders")[1]
    folders = re.findall(r"^\| `([\w/]+)` \|", section.split("\n## ")[0], re.MULTILINE)
    rows = {root / folder: row for row, folder in enumerate(folders)}

    def row_of(file: Path) -> int:
        return next((rows[folder] for folder in file.parents if folder in rows), -1)

    search_path = [root / "include", root / "lib", root / "passes"]
    for file in sorted(file for top in search_path for file in top.rglob("*.[ch]")):
        row, name = row_of(file), file.relative_to(root).as_posix()
        if row < 0:
            yield f"{name} is in no folder of the table"
            continue
        for header in re.findall(r'^#include "(.+)"', file.read_text("utf-8"), re.MULTILINE):
            used = max((row_of(top / header) for top in search_path if (top / header).exists()),
                       default=row)
            if used > row or (used < row and folders[row] == "lib/runtime"):
                yield f"{name} may not include {header}"


sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
