"""The files of another glossary's benchmark, and what would make a run stale on its way here."""

from collections.abc import Collection, Iterator

from glossary.core.problems import Problem
from glossary.project.tree import Project
from glossary.runs.dependencies import evident_files
from glossary.runs.history import Benchmark
from glossary.runs.sources import LIBRARY, MEASUREMENTS, is_result
from glossary.runs.store import result_files


def files_of(theirs: Project, benchmark: Benchmark) -> set[str]:
    """Its code, the shared files that it uses, and its runs."""
    sources = theirs.sources
    paths = {*evident_files(sources, benchmark.name), *result_files(theirs.root, benchmark.folder)}
    for stored in benchmark.runs:
        if stored.current:
            paths.update(stored.files)
    # A run that listed a folder rests on every name in it.
    for folder in [path for path in paths if path.endswith("/")]:
        if folder.startswith(f"{MEASUREMENTS}/"):
            paths.remove(folder)
            paths.update(sources.kept(folder.removesuffix("/")))
    return paths


def only_for_reruns(theirs: Project, benchmark: Benchmark, private: Collection[str]) -> set[str]:
    """Those of these files that the import can do without, leaving only some reruns stale."""
    paths = set(private)
    paths.difference_update(evident_files(theirs.sources, benchmark.name))
    for accepted in benchmark.accepted.values():
        paths.difference_update(accepted.files)
    # A stale rerun is ignored, so the drift or refutation that it found would be lost.
    if paths and _is_withheld(theirs, benchmark):
        return set()
    return paths


def _is_withheld(project: Project, benchmark: Benchmark) -> bool:
    for entry in project.users_of([benchmark.name]):
        if any(device.verdict.withholds for device in project.resolved(entry).devices):
            return True
    return False


def lacking(path: str, name: str) -> Problem:
    """A file outside `measurements/` is private to its repository, so it is never copied."""
    message = (
        f'the benchmark "{name}" uses this, which is outside {MEASUREMENTS}/ and so is not '
        "imported. Copy the other glossary's to this place, and import again."
    )
    return Problem(path, 0, message)


def strays(
    ours: Project, benchmark: Benchmark, theirs: Project, incoming: Collection[str]
) -> Iterator[Problem]:
    """Local files that are not theirs, in a folder of which the benchmark's runs cover all."""
    for folder in _whole_folders(theirs, benchmark):
        for path in ours.sources.kept(folder):
            if path not in incoming:
                message = (
                    f'beside this file, the imported runs of "{benchmark.name}" would be stale. '
                    "Move it, or rename its folder."
                )
                yield Problem(path, 0, message)


def made_stale(ours: Project, new: Collection[str]) -> Iterator[Problem]:
    """New files in a folder of which a local benchmark's runs cover all."""
    code = [path for path in new if not is_result(path)]
    for benchmark in ours.benchmarks.values():
        if not any(run.current for run in benchmark.runs):
            continue
        folders = tuple(f"{folder}/" for folder in _whole_folders(ours, benchmark))
        for path in code:
            if not path.startswith(folders):
                continue
            message = (
                f'importing this would make the runs of your "{benchmark.name}" stale, since they '
                "cover all of this folder. Rename the folder, or measure that benchmark again."
            )
            yield Problem(path, 0, message)


def _whole_folders(project: Project, benchmark: Benchmark) -> set[str]:
    folders = {benchmark.folder, *project.sources.inputs(benchmark.name)}
    for stored in benchmark.runs:
        if stored.current:
            folders.update(path[:-1] for path in stored.files if path.endswith("/"))
            if stored.run.files is None:  # It lists none, and so covers every shared file.
                folders.add(LIBRARY)
    return {folder for folder in folders if folder.startswith(f"{MEASUREMENTS}/")}
