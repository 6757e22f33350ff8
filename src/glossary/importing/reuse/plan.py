"""Which files an import from another glossary writes, and the clashes that refuse it."""

import datetime as dt
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from glossary.core.files import hash_content, read_bytes, write_all
from glossary.core.problems import GlossaryError, Problem, collecting, suggest
from glossary.core.slugs import spelling_key
from glossary.entries.body import MAX_ASSET
from glossary.entries.entry import Entry, parse_entry
from glossary.entries.paths import ENTRIES, path_of
from glossary.importing.reuse import benchmarks
from glossary.importing.reuse.origin import Origin
from glossary.importing.reuse.text import Rewriter
from glossary.project.checks import entry_problems
from glossary.project.names import Names
from glossary.project.references import clashes, link_problems
from glossary.project.tree import Project, load
from glossary.runs.history import Benchmark
from glossary.runs.sources import MAX_FILE
from glossary.runs.store import write_choice


@dataclass(frozen=True)
class Plan:
    entries: Sequence[Entry]
    benchmarks: Sequence[Benchmark]
    """As the other glossary has them."""
    files: dict[str, bytes]
    """Those that are not here yet, the entries last."""
    rewriter: Rewriter
    stale_reruns: dict[str, list[str]]
    """By benchmark, the private files that some of its reruns use and that this glossary lacks."""


def plan(ours: Project, origin: Origin, names: Sequence[str]) -> Plan:
    """Work out the import of these entries, or with none of all. Nothing is written."""
    theirs = origin.project
    entries = _chosen(origin, names)
    if lenders := _missing_lenders(ours, entries):
        entries = _chosen(origin, [*(entry.slug for entry in entries), *lenders])
    rewriter = Rewriter(origin, _same_terms(ours, theirs) | {e.slug: e for e in entries})
    used = [theirs.benchmarks[name] for name in sorted({n for e in entries for n in e.benchmarks})]

    problems: list[Problem] = []
    files: dict[str, bytes] = {}
    stale: dict[str, list[str]] = {}
    for benchmark in used:
        missing: set[str] = set()
        for path in sorted(benchmarks.files_of(theirs, benchmark)):
            with collecting(problems):
                if theirs.sources.is_public(path):
                    files[path] = theirs.sources.read(path)
                elif not ours.sources.matches(path, theirs.sources.digest(path)):
                    missing.add(path)
        if optional := benchmarks.only_for_reruns(theirs, benchmark, missing):
            stale[benchmark.name] = sorted(optional)
        problems += (benchmarks.lacking(path, benchmark.name) for path in missing - optional)
    for entry in entries:
        for name in entry.body.assets:
            files[f"{ENTRIES}/{name}"] = read_bytes(theirs.root, f"{ENTRIES}/{name}", MAX_ASSET)
    rewritten = []
    for entry in entries:
        text = rewriter.text_of(entry)
        files[entry.path] = text.encode()
        rewritten.append(parse_entry(theirs.root, entry.path, text))

    new = {path: data for path, data in files.items() if not os.path.lexists(ours.root / path)}
    problems += _differing(ours, {path: files[path] for path in files if path not in new})
    problems += _entry_clashes(ours, [entry for entry in rewritten if entry.path in new])
    problems += benchmarks.made_stale(ours, new)
    for benchmark in used:
        problems += benchmarks.strays(ours, benchmark, theirs, files)
    if problems:
        raise GlossaryError(*sorted(set(problems)), Problem("", 0, "Nothing was imported."))
    return Plan(entries, used, new, rewriter, stale)


def carry_out(ours: Project, planned: Plan, now: dt.datetime) -> None:
    """Write the files, and keep each benchmark's accepted runs."""
    write_all(ours.root, planned.files)
    after = load(ours.root)
    for theirs in planned.benchmarks:
        if theirs.name in ours.benchmarks:
            continue  # Which run it shows is this glossary's own affair by now.
        here = after.benchmarks[theirs.name]
        for device, accepted in theirs.accepted.items():
            # There a sign-off may have settled it, and those stay behind.
            default = here.accepted.get(device)
            if accepted.current and (not default or default.hash != accepted.hash):
                write_choice(ours.root, here, device, here.choice_of(accepted, now))


def _chosen(origin: Origin, names: Sequence[str]) -> list[Entry]:
    """The entries with these names. One with an error is refused, since it would stop a build."""
    theirs, slugs = origin.project, []
    for name in names:
        if not (slug := theirs.names.follow(name)):
            fix = suggest(name, theirs.slugs, f"Name a file of its {ENTRIES}/.")
            raise GlossaryError.at(origin.name, f'it has no entry "{name}". {fix}')
        slugs.append(slug)
    entries = []
    problems: list[Problem] = []
    for slug in dict.fromkeys(slugs or theirs.slugs):
        if entry := theirs.entries.get(slug):
            entries.append(entry)
            problems += entry_problems(theirs, entry)
            for benchmark in theirs.benchmarks_of(entry):
                problems += benchmark.problems
        else:
            problems += (problem for problem in theirs.problems if problem.path == path_of(slug))
    if problems:
        placed = (replace(problem, path=f"{origin.name}/{problem.path}") for problem in problems)
        raise GlossaryError(*sorted(set(placed)), Problem("", 0, "Nothing was imported."))
    return entries


def _missing_lenders(ours: Project, entries: Sequence[Entry]) -> list[str]:
    """The entries whose specifications these use, unless the same table is here already."""
    slugs = []
    for entry in entries:
        if lender := entry.keys.specifications_from:
            here = ours.entries.get(lender)
            if not here or here.specifications != entry.specifications:
                slugs.append(lender)
    return slugs


def _same_terms(ours: Project, theirs: Project) -> dict[str, Entry]:
    """The local entries that have the slug and the term of one of theirs."""
    found = {}
    for slug, entry in ours.entries.items():
        other = theirs.entries.get(slug)
        if other and spelling_key(other.keys.term) == spelling_key(entry.keys.term):
            found[slug] = entry
    return found


def _differing(ours: Project, files: dict[str, bytes]) -> Iterator[Problem]:
    for path, data in files.items():
        if hash_content(read_bytes(ours.root, path, MAX_FILE)) != hash_content(data):
            message = (
                "this exists, and differs from the one to import. "
                "Rename or delete it, or leave out the entry that needs it."
            )
            yield Problem(path, 0, message)


def _entry_clashes(ours: Project, new: Sequence[Entry]) -> Iterator[Problem]:
    """Names and addresses that are taken, and any link that could not be rewritten."""
    entries = {**ours.entries, **{entry.slug: entry for entry in new}}
    after = replace(ours, entries=entries, names=Names([*ours.slugs, *entries], entries.values()))
    yield from set(clashes(after)) - set(clashes(ours))
    for entry in new:
        yield from link_problems(after, entry.body)
