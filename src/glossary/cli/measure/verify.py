"""`glossary verify`."""

import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from glossary.bench.declare import HAZARDS
from glossary.cli.measure.progress import progress, refuse_windows
from glossary.cli.measure.verify_json import as_json
from glossary.cli.measure.verify_report import Summary
from glossary.cli.terminal import Format, complain, print_json, say
from glossary.core.problems import GlossaryError
from glossary.core.slugs import slugify
from glossary.project import selecting, storing
from glossary.project.outcomes import would_withhold
from glossary.project.root import find_root
from glossary.project.tree import Project, load
from glossary.runs.bundles import Outbox
from glossary.runs.history import Benchmark
from glossary.runs.runner.runner import (
    TIMEOUT,
    AllSkipped,
    NoGpu,
    Runner,
    RunResult,
    figures_in_doubt,
)
from glossary.runs.schema import Run, host_device

MAX_HOST = 60


def verify(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Benchmarks or entries. The default is all."),
    ] = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Accept the new runs, even if sign-offs lapse.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Compare with the stored runs, and write nothing.")
    ] = False,
    stale: Annotated[
        bool, typer.Option("--stale", help="Only what has no up-to-date run on this device.")
    ] = False,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="NEED", help="Run functions with this hazard: managed-memory."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="S", min=0.001, help="Seconds that one process may take.")
    ] = TIMEOUT,
    shard: Annotated[
        str, typer.Option(metavar="I/N", help="The Ith of N equal shares, from 1.")
    ] = "1/1",
    host: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", envvar="GLOSSARY_HOST", help="Store host runs as the device host-NAME."
        ),
    ] = None,
    bundle: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the runs to this file, for `glossary add-runs`."),
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Every figure and entry, as for a single NAME.")
    ] = False,
    format: Annotated[
        Format, typer.Option(help="JSON has all of that, for programs.")
    ] = Format.TEXT,
) -> None:
    """Run benchmarks, store their figures, and say what needs attention.

    If a benchmark and an entry share a NAME, it means the benchmark. Write entries/SLUG.md for
    the entry. With --format json, the text goes to standard error.
    """
    share = _share(shard)
    if unknown := set(allow or ()) - HAZARDS.keys():
        raise typer.BadParameter(
            f'"{min(unknown)}" is not one of: {", ".join(HAZARDS)}.', param_hint="--allow"
        )
    if host is not None and not 0 < len(slugify(host).encode()) <= MAX_HOST:
        message = f"give a name of up to {MAX_HOST} letters and digits, like laptop."
        raise typer.BadParameter(message, param_hint="--host")
    if bundle and (accept or dry_run):
        message = "it changes nothing in the glossary. Leave out --accept and --dry-run."
        raise typer.BadParameter(message, param_hint="--bundle")
    refuse_windows("verify")
    project = load(find_root())
    # Shared out before --stale, so that every shard splits the same list.
    benchmarks = selecting.select(project, names or ())[share]
    runner = Runner(
        project.sources,
        tuple(allow or ()),
        timeout,
        lambda _: None,
        host and " ".join(host.split()),
        in_doubt=partial(_in_doubt, project),
    )
    outbox = Outbox.at(bundle, project.sources, project.benchmarks) if bundle else None
    if stale:
        gpu, here = cache(runner.device), host_device(host and slugify(host))
        benchmarks = [found for found in benchmarks if selecting.is_stale(found, gpu, here)]
    options = _options(
        *(("--allow", need) for need in runner.allow), ("--host", host), ("--bundle", bundle)
    )
    if verbose:
        options.append("--verbose")
    # Whoever asks for one benchmark or entry has come for its figures.
    verbose = verbose or len(names or ()) == 1
    report = Summary(project, accept, dry_run or bool(bundle), options, outbox, verbose)
    with redirect_stdout(sys.stderr if format == Format.JSON else sys.stdout):
        _measure(benchmarks, runner, report)
        went_well = report.close()
    if format == Format.JSON:
        print_json(as_json(report, went_well))
    if not went_well:
        raise typer.Exit(1)


def _measure(benchmarks: Sequence[Benchmark], runner: Runner, report: Summary) -> None:
    if report.project.unreadable:
        complain(*report.project.unreadable, "Continuing without the files that cannot be read.")
    number = 1
    try:
        for number, benchmark in enumerate(benchmarks, 1):
            title = f"[{number}/{len(benchmarks)}] {benchmark.name}"
            with progress(title, runner, report.verbose) as watched:
                for result in watched.measure(benchmark):
                    _take(result, benchmark, report, watched.observations)
    except KeyboardInterrupt:
        rest = "`--stale` runs those with no result."
        if report.outbox:  # --stale goes by the glossary's runs, and a bundle's are not among them.
            command = report.again(left.name for left in benchmarks[number - 1 :])
            rest = f"for the rest: {command}"
        complain(f"Interrupted. Finished benchmarks are kept; {rest}")
        raise typer.Exit(130) from None
    if not benchmarks:
        say("There is nothing to measure.")


def _take(
    result: RunResult, benchmark: Benchmark, report: Summary, observations: Mapping[str, str]
) -> None:
    if isinstance(result, Run):
        try:
            update = storing.settle(
                report.project, benchmark.name, result, accept=report.accept, dry_run=report.dry_run
            )
            if report.outbox:
                report.outbox.add(benchmark.name, result)
        except GlossaryError as error:
            report.failure(benchmark.name, *error.problems)
        else:
            report.update(update, observations)
    elif isinstance(result, AllSkipped):
        report.all_skipped(benchmark.name, result.skipped)
    elif isinstance(result, NoGpu):
        report.no_gpu(benchmark.name, result.message)
    else:
        report.failure(benchmark.name, result)


def _in_doubt(project: Project, run: Run, benchmark: Benchmark) -> bool:
    # A difference of two steady figures can seem to drift on three processes alone.
    return figures_in_doubt(run, benchmark) or would_withhold(project, benchmark, run)


def _options(*given: tuple[str, object]) -> list[str]:
    words: list[str] = []
    for option, value in given:
        if value:
            words += option, str(value)
    return words


def _share(shard: str) -> slice:
    found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", shard)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise typer.BadParameter("write it like 2/4, with I from 1 to N.", param_hint="--shard")
    return slice(int(found[1]) - 1, None, int(found[2]))
