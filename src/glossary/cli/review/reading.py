"""What `glossary sign` shows before it asks: the text, the code and the numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from glossary.cli.measure.run_text import print_run, run_line
from glossary.cli.terminal import print_table, say
from glossary.core.problems import GlossaryError
from glossary.entries.entry import Entry
from glossary.entries.paths import ENTRIES, path_of
from glossary.gate.changes import changes_since
from glossary.gate.decision import State
from glossary.gate.devices import Device
from glossary.gate.resolve import ResolvedDevice
from glossary.project.reading_time import is_read_whole
from glossary.project.signing import Proposal
from glossary.project.tree import Project
from glossary.review.diffs import changed_lines
from glossary.review.ranges import range_tables
from glossary.review.since import Signed, last_signed, signed_code
from glossary.runs.history import StoredRun

MAX_DATA_LINES = 40
"""Of a file that is no source code."""


@dataclass
class ProposalPrinter:
    project: Project
    whole: bool
    """Whether to show even what the signer has signed before."""
    _shown: set[tuple[str, str | None]] = field(default_factory=set)
    """Each file that has been printed, and the earlier text that it was compared with."""
    _signed_code: dict[str, dict[tuple[str, str], list[str]]] = field(default_factory=dict)
    """For each person, what `signed_code` gives."""

    def show(self, proposal: Proposal) -> None:
        """Print what the signer has not yet read of a proposal."""
        entry = proposal.entry
        signed = (
            None if self.whole else last_signed(self.project, entry, proposal.person, proposal.role)
        )
        resolved = {found.device.id: found for found in self.project.resolved(entry).devices}
        for device in proposal.devices:
            if changes := changes_since(_earlier_runs(self.project, proposal, device), device):
                say(f"==== {entry.slug}: numbers that have changed on {device.name}")
                say(*(f"  {change}" for change in changes))
            for reason in resolved[device.id].decision.reasons:
                if reason.state in (State.DRIFTED, State.REFUTED):
                    say(f"==== {entry.slug}: on {device.name}, it stays withheld. {reason.text}")
        if signed:
            when = f"{signed.by.date} (commit {signed.commit[:7]})"
            say(
                f"==== {entry.slug}: what changed since you signed it on {when}. --whole shows all."
            )
        self._file(entry.path, signed)
        for name, digest in entry.body.assets.items():
            if not signed or signed.digests.get(f"{ENTRIES}/{name}") != digest:
                say(f"Picture or file, to open: {ENTRIES}/{name}")
        _borrowed(entry, signed)
        code: dict[str, str] = {}
        for device in proposal.devices:
            for accepted in device.runs:
                code |= accepted.files
        for path in sorted(code, key=lambda path: ("/_lib/" in path, path)):
            if signed and signed.digests.get(path) == code[path]:
                continue
            if other := self._signed_for_another(proposal, path, code[path]):
                say(f"==== {path}: as you signed it for {other}. --whole shows it.")
            else:
                self._file(path, signed)
        for device in proposal.devices:
            _numbers(proposal, resolved[device.id], signed)
        say("")

    def _signed_for_another(self, proposal: Proposal, path: str, digest: str) -> str | None:
        """Another entry for which the signer has signed this very file."""
        if self.whole:
            return None
        person = proposal.person
        if person.id not in self._signed_code:
            self._signed_code[person.id] = signed_code(self.project, person)
        slugs = self._signed_code[person.id].get((path, digest), ())
        return next((slug for slug in slugs if slug != proposal.entry.slug), None)

    def _file(self, path: str, signed: Signed | None) -> None:
        old = signed.texts.get(path) if signed else None
        if self._shown & {(path, None), (path, old)}:
            say(f"==== {path}: shown above")
            return
        self._shown.add((path, old))
        try:
            lines = self.project.sources.text(path).split("\n")[:-1]
        except GlossaryError:
            say(f"==== {path}: not text that can be shown. Open it.")
            return
        if old is not None:
            lines = changed_lines(old.split("\n")[:-1], lines)
        if len(lines) > MAX_DATA_LINES and not is_read_whole(path):
            lines[MAX_DATA_LINES:] = [f"... and {len(lines) - MAX_DATA_LINES} more lines. Open it."]
        say(f"==== {path}{'' if lines else ': unchanged'}", *lines)


def _borrowed(entry: Entry, signed: Signed | None) -> None:
    """The figures that the entry takes from another's table, which its sign-off covers."""
    lender, lines = entry.keys.specifications_from, entry.borrowed
    if signed:
        lines = changed_lines(signed.borrowed, lines, context=0)
    if lender and lines:
        say(f"==== What it uses of the specifications in {path_of(lender)}", *lines)


def _earlier_runs(project: Project, proposal: Proposal, device: Device) -> Iterator[StoredRun]:
    """For each benchmark, the run to compare with.

    It is the one that this person last signed; or else the last other one that anyone signed; or
    else that of the former code.
    """
    signers = sorted(project.evidence(proposal.entry.slug).claimed, key=lambda signer: signer.age)
    for accepted in device.runs:
        history = device.history(accepted)
        earlier = history.of_former_code
        for signer in signers:
            pin = signer.subject.cards.get(device.id, {}).get(accepted.key)
            # The author has usually signed the new run already.
            if pin and pin.run != accepted.hash:
                earlier = history.find(pin.run) or earlier
        for signoff in proposal.earlier:
            if pin := signoff.subject.cards.get(device.id, {}).get(accepted.key):
                earlier = history.find(pin.run)
        if earlier:
            yield earlier


def _numbers(proposal: Proposal, resolved: ResolvedDevice, signed: Signed | None) -> None:
    device, now = resolved.device, proposal.subject
    then = signed.by.subject if signed and device.id in signed.figures else None
    same_runs = bool(then and then.runs(device.id) == now.runs(device.id))
    known = signed.figures[device.id] if signed and same_runs else ()
    fresh = {name for name in device.used if name not in known}
    for accepted in device.runs:
        if not same_runs or not fresh.isdisjoint(accepted.values):
            say("", f"Run: {accepted.benchmark} on {run_line(accepted.run)}")
            pin = then.cards[device.id].get(accepted.key) if then and not same_runs else None
            old = device.history(accepted).find(pin.run) if pin else None
            print_run(accepted.run, fresh, old.run if old else None)
    for name, text in device.shown_texts.items():
        say("", f"==== The text {name} on {device.name}: {text.label}", *text.text.split("\n"))
    if device.runs and same_runs and not fresh:
        say("", f"The runs on {device.name} are those that you signed.")
    if fresh or not then or not same_runs or then.reruns(device.id) != now.reruns(device.id):
        for table in range_tables(resolved, proposal.reruns[device.id]):
            say("", table.title)
            print_table(table.headings, table.rows)
        if then and then.reruns(device.id) and not now.reruns(device.id):
            say("No other machine is in its ranges any more.")
    say(*(f"Claim {state}: {parsed.claim.says}" for parsed, state in resolved.claims.items()))
