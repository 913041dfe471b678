#!/usr/bin/env python3
"""Fails if a marked code block of the docs no longer occurs in its source file.

Mark a block with a line before its opening fence:

    <!-- snippet: examples/first-pass/StripPrints.cpp -->

Indentation and blank lines do not count, and a line `// ...` skips any part of the source.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

MARK = re.compile(r"<!-- snippet: *(\S+) *-->\s*(?:```\w*\n(.*?)^ *```)?", re.DOTALL | re.MULTILINE)


def normalize(code: str) -> str:
    """Puts each line that is not blank, stripped, between two line breaks of its own."""
    return "".join(f"\n{line.strip()}\n" for line in code.splitlines() if line.strip())


def occurs(snippet: str, source: str) -> bool:
    rest = normalize(source)
    for part in normalize(snippet).split("\n// ...\n"):
        position = rest.find(part)
        if position < 0:
            return False
        rest = rest[position + len(part) :]
    return True


def find_faults(page: Path, root: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8-sig")
    for mark in MARK.finditer(text):
        name, snippet = mark.groups()
        line = text.count("\n", 0, mark.start()) + 1
        if not snippet:
            yield f"{page}:{line}: no code block follows the mark"
        elif not (root / name).is_file():
            yield f"{page}:{line}: there is no file {name}"
        elif not occurs(snippet, (root / name).read_text(encoding="utf-8-sig")):
            yield f"{page}:{line}: the snippet does not occur in {name}"


def main() -> None:
    root = Path(__file__).resolve().parent.parent
    pages = sorted([*root.glob("*.md"), *root.glob("docs/**/*.md")])
    if faults := [fault for page in pages for fault in find_faults(page, root)]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
