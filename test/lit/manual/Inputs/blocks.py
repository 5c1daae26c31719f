"""Prints the fenced blocks of one language in a Markdown page, each followed by a separator."""

import re
import sys

language, page, separator = sys.argv[1:]
with open(page, encoding="utf-8") as file:
    blocks = re.findall(rf"^```{language}\n(.*?)^```", file.read(), re.M | re.S)
if not blocks:
    sys.exit(f"{page} has no {language} block")
print(f"{separator}\n".join(blocks), end="")
