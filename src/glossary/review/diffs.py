"""Files as a reviewer reads them: the difference, or the whole of one that did not change."""

import difflib
import os
from collections.abc import Sequence

from glossary.core.files import read_text
from glossary.core.problems import GlossaryError
from glossary.entries.paths import ENTRIES
from glossary.project.reading_time import is_read_whole
from glossary.project.tree import Project
from glossary.review.change import Change
from glossary.review.model import FileListing

MAX_LINES = 1000
"""Of a file of data."""


def changed_lines(old: Sequence[str], new: Sequence[str], context: int = 3) -> list[str]:
    """A unified diff, without the two lines at its head that name the files."""
    return list(difflib.unified_diff(old, new, lineterm="", n=context))[2:]


def difference(change: Change, path: str) -> FileListing:
    """A unified diff of one file."""
    old, new = (_lines(side, path) for side in (change.base, change.head))
    if old is None or new is None:
        return FileListing(path, "It changed, and is not text that can be shown. Open it.", True)
    lines = changed_lines(old, new)
    return FileListing(path, _joined(path, lines) or "None of its lines changed.", True)


def whole(change: Change, path: str) -> FileListing:
    """The whole of one file, as the change leaves it."""
    lines = _lines(change.head, path)
    text = "It is not text that can be shown. Open it." if lines is None else _joined(path, lines)
    return FileListing(f"All of {path}", text, False)


def _lines(project: Project, path: str) -> list[str] | None:
    try:
        if not os.path.lexists(project.root / path):
            return []
        if path.startswith(f"{ENTRIES}/") and not path.endswith("/"):
            return read_text(project.root, path).split("\n")[:-1]
        return project.sources.text(path).split("\n")[:-1]
    except GlossaryError:
        return None


def _joined(path: str, lines: list[str]) -> str:
    if (rest := len(lines) - MAX_LINES) > 0 and not is_read_whole(path):
        lines = [*lines[:MAX_LINES], f"... and {rest} more lines. Open the file."]
    return "\n".join(lines)
