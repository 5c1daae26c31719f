"""Checks that each block of code in some pages of the manual is part of an example or a test."""
import re
import sys
from pathlib import Path


def squeeze(text: str) -> str:
    return " ".join(text.split())


root = Path(sys.argv[1])
files = [*root.glob("docs/examples/**/*.*"), *root.glob("test/package/**/*.*")]
tested = [squeeze(file.read_text(errors="replace")) for file in files if file.is_file()]

for page in sys.argv[2:]:
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (root / "docs" / page).read_text(), re.M | re.S)
    assert blocks, f"{page} has no code"
    for language, block in blocks:
        if language == "console":  # transcript.py runs these
            continue
        # Commands are run one by one.
        for piece in block.splitlines() if language == "sh" else [block]:
            assert any(squeeze(piece) in text for text in tested), f"untested in {page}:\n{piece}"
