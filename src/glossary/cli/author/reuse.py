"""`glossary import` from another glossary of this kind."""

import datetime as dt
from collections.abc import Sequence

from glossary.cli.terminal import counted, say
from glossary.core.problems import listed
from glossary.importing.reuse.origin import Origin
from glossary.importing.reuse.plan import carry_out, plan
from glossary.project.tree import Project
from glossary.runs.sources import is_result

_NAMED = 8


def reuse(ours: Project, origin: Origin, names: Sequence[str], *, dry_run: bool) -> None:
    """Import these entries, or with none all, and say what became of their links."""
    planned = plan(ours, origin, names)
    if not dry_run:
        carry_out(ours, planned, dt.datetime.now(dt.UTC))
    new = sum(entry.path in planned.files for entry in planned.entries)
    results = sum(map(is_result, planned.files))
    say(
        f"{'Would import' if dry_run else 'Imported'} {counted(new, 'entry', 'entries')}, with "
        f"{counted(results, 'file')} of runs and {len(planned.files) - new - results} of code and "
        f"pictures; {len(planned.entries) - new} unchanged."
    )
    if linked := sorted(planned.rewriter.linked):
        say(f"Links to these lead to {origin.url}: {listed(linked, _NAMED)}.")
    if unlinked := sorted(planned.rewriter.unlinked):
        fix = "" if origin.url else " --site-url would link them to that glossary's site."
        say(f"Links to these are now text: {listed(unlinked, _NAMED)}.{fix}")
    for benchmark, paths in planned.stale_reruns.items():
        say(
            f"Some reruns of {benchmark} are stale here, and so join no range: they use "
            f"{listed(paths, _NAMED)}, which is not imported."
        )
    if new and not dry_run:
        say(
            "Sign-offs do not come along, so their numbers are withheld until you sign. "
            "Credit their source as its licence asks. Next: glossary status"
        )
