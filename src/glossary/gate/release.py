"""Working out the numbers that leave the gate: only those which one entry uses."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from glossary.core.units import Quantity, Series, UnitError, Value
from glossary.entries.entry import Entry, ParsedClaim
from glossary.entries.expressions.evaluate import (
    Values,
    number_of,
    picked,
    setting_of,
    text_of,
    value_of,
)
from glossary.entries.expressions.formula import formulas_of
from glossary.entries.expressions.syntax import (
    FACT,
    ExpressionError,
    Name,
    Node,
    names,
    picks,
    spelled,
    subject,
)
from glossary.gate.claims import ClaimState
from glossary.gate.devices import Device
from glossary.gate.facts import facts_of
from glossary.gate.inputs import Inputs, inputs_of
from glossary.gate.numbers import (
    Absence,
    Machine,
    Measured,
    Number,
    Numbers,
    Result,
    SkippedFigure,
)
from glossary.gate.printed import part_nodes, printed_nodes, whole_sweeps
from glossary.gate.verdict import Verdict
from glossary.runs.compare import Rule, is_curve
from glossary.runs.history import StoredRun
from glossary.runs.schema import Figure, Sweep
from glossary.runs.values import point_name, printed


def numbers_of(
    device: Device,
    reruns: Sequence[StoredRun],
    verdict: Verdict,
    claims: Mapping[ParsedClaim, ClaimState],
) -> Numbers:
    """What the entry uses of the accepted runs, with its ranges over these reruns."""
    working = _Results(device, reruns, verdict)
    results = {node: working.result(node) for node in printed_nodes(device)}
    skipped = {}
    for name in (*device.wanted, *(name for name, _ in device.entry.texts)):
        measured = name in device.holders or name in device.texts
        if not measured and (skip := device.skip_of(name)):
            skipped[name] = SkippedFigure(*skip)
    sources: dict[str, list[str]] = {}
    for accepted in device.runs:
        known = sources.get(accepted.benchmark, ())
        sources[accepted.benchmark] = list(dict.fromkeys([*known, *accepted.files]))
    return Numbers(
        results,
        _measured(device, working),
        skipped,
        device.shown_texts,
        tuple((accepted.benchmark, accepted.origin) for accepted in device.runs),
        sources,
        tuple(working.machines),
        tuple((parsed.claim, state) for parsed, state in claims.items()),
        verdict.last_checked,
    )


def ungated_results(entry: Entry) -> dict[Node, Result]:
    """What the entry prints with no device: its reported figures. The rest is withheld."""
    nodes = [item.node for item in entry.items] + [Name(name) for name in entry.reported]
    results = {}
    for node in nodes:
        if entry.measured_names(node):
            results[node] = Result("absent", absence=Absence("withheld"))
        else:
            results[node] = _unmeasured(node, entry.reported)
    return results


class _Results:
    """Works out expressions on one device, each once."""

    def __init__(self, device: Device, reruns: Sequence[StoredRun], verdict: Verdict) -> None:
        self._device, self._reruns, self._verdict = device, reruns, verdict
        self._known: dict[Node, Result] = {}
        self.machines = _machines(device, reruns)

    def result(self, node: Node) -> Result:
        if node not in self._known:
            try:
                self._known[node] = self._work_out(node)
            except ExpressionError:  # another device has the point, or `check` would have failed
                self._known[node] = Result("absent", absence=Absence("lacking"))
        return self._known[node]

    def _work_out(self, node: Node) -> Result:
        device = self._device
        if not (inputs := inputs_of(node, device, self._reruns)):
            return Result("absent", absence=self._absence(node))
        if not inputs.runs:
            return _unmeasured(node, inputs.values)
        name = subject(node)
        figure = device.figure(name) if name and name in inputs.runs else None
        figures = [device.figure(name) for name in inputs.runs]
        value = value_of(node, inputs.values)
        rule = Rule.derived_from(figures)
        numbers = self._numbers(node, value, inputs, figure, rule.tolerance)
        elsewhere = [self.machines[machine] for machine, _ in numbers[0].on_machines]
        return Result(
            "measured" if figure else "derived",
            numbers,
            is_sweep=isinstance(value, Series),
            figure=figure,
            inputs={} if figure else self._in_words(node, inputs),
            origins=[run.origin for run in dict.fromkeys(inputs.runs.values())],
            on_host=rule.on_host,
            rests_on_a_bound=any(Rule.of(figure).may_rise for figure in figures),
            parts={key: self.result(part) for key, part in part_nodes(node, device).items()},
            formulas=formulas_of(node, [inputs.values, *elsewhere]),
        )

    def _numbers(
        self, node: Node, value: Value, inputs: Inputs, figure: Figure | None, tolerance: float
    ) -> list[Number]:
        elsewhere = self._on_machines(node)
        name, verdict = spelled(node), self._verdict
        if isinstance(value, Quantity):
            at = setting_of(node, inputs.values)
            found = _matching(value, None, elsewhere)
            return [Number(value, at, figure, found, tolerance, verdict.outcome_of(name))]
        numbers = []
        for at, point in value.points:
            outcome = verdict.outcome_of(point_name(name, at)) or verdict.outcome_of(name)
            found = _matching(point, at, elsewhere)
            numbers.append(Number(point, at, figure, found, tolerance, outcome))
        return numbers

    def _on_machines(self, node: Node) -> list[tuple[Machine, Value]]:
        """`node` worked out on each machine that has all of it."""
        found = []
        for machine, values in self.machines.items():
            if len(self.machines) > 1 and all(name in values for name in names(node)):
                with suppress(ExpressionError):  # it lacks the point
                    found.append((machine, value_of(node, values)))
        return found

    def _in_words(self, node: Node, inputs: Inputs) -> dict[str, str]:
        """What a derived number is worked out from: each figure, and each point of a sweep."""
        words = {}
        for name, value in inputs.values.items():
            parts: list[Node] = [Name(name)]
            if isinstance(value, Series):
                parts = [pick for pick in picks(node) if subject(pick) == name]
            for part in parts:
                if inputs.runs.get(name) in self._device.runs:
                    words[spelled(part)] = self.result(part).numbers[0].printed.text
                else:
                    words[spelled(part)] = _value_in_words(part, inputs.values)
        return words

    def _absence(self, node: Node) -> Absence:
        absent = [name for name in names(node) if name not in self._device.values]
        if not absent:
            return Absence("no one machine")
        if skipped := self._device.skip_of(absent[0]):
            return Absence("skipped", skipped[1])
        return Absence("lacking" if self._device.ready else "not run")


def _unmeasured(node: Node, values: Values) -> Result:
    """A result that rests only on reported figures, facts and constants."""
    if (text := text_of(node, values)) is not None:
        return Result("plain", text=text)
    try:
        value = value_of(node, values)
    except ExpressionError:  # `check` reports it
        return Result("absent", absence=Absence("lacking"))
    assert isinstance(value, Quantity)
    formulas = formulas_of(node, [values])
    if all(name.startswith(FACT) for name in names(node)):
        return Result("plain", [Number(value)], formulas=formulas)
    inputs = {} if subject(node) else {n: _value_in_words(Name(n), values) for n in names(node)}
    return Result("reported", [Number(value)], inputs=inputs, formulas=formulas)


def _value_in_words(node: Node, values: Values) -> str:
    text = text_of(node, values)
    return printed(number_of(node, values)).text if text is None else text


def _matching(
    shown: Quantity, at: Quantity | None, elsewhere: Sequence[tuple[Machine, Value]]
) -> list[tuple[Machine, Quantity]]:
    """Each machine's value of one number, in its unit. Nothing if only one machine has it."""
    found = []
    for machine, value in elsewhere:
        with suppress(UnitError):  # it recorded another kind of quantity
            if isinstance(value, Quantity) and not at:
                found.append((machine, value.like(shown)))
            elif isinstance(value, Series) and at and (point := value.point(at)):
                found.append((machine, point.like(shown)))
    return found if len(found) > 1 else []


def _machines(device: Device, reruns: Sequence[StoredRun]) -> dict[Machine, Values]:
    """Each machine behind the ranges, and all that it measured."""
    groups: dict[str, list[StoredRun]] = {}
    for run in (*device.runs, *sorted(reruns, key=lambda rerun: rerun.run.place)):
        groups.setdefault(run.run.machine, []).append(run)
    machines: dict[Machine, Values] = {}
    for id, runs in groups.items():
        values: dict[str, Value | str] = {}
        for run in runs:
            values |= facts_of(run.run)
            values |= run.values
        origins = tuple((run.benchmark, run.origin) for run in runs)
        accepted = tuple(run.benchmark for run in runs if run in device.runs)
        machines[Machine(id, origins, accepted)] = {
            **values,
            **device.published,
            **device.entry.reported,
        }
    return machines


def _measured(device: Device, results: _Results) -> dict[str, Measured]:
    shown_whole = whole_sweeps(device)
    picked_points = _picked_points(device)
    found = {}
    for name in device.used:
        accepted, figure = device.holders[name], device.figure(name)
        numbers = results.result(Name(name)).numbers
        is_whole_curve = name in shown_whole and is_curve(accepted.values[name])
        if isinstance(figure, Sweep) and name not in shown_whole:
            if not (kept := sorted(picked_points.get(name, ()))):
                continue
            numbers = [numbers[index] for index in kept]
            figure = figure.model_copy(update={"points": tuple(figure.points[i] for i in kept)})
            numbers = [replace(number, figure=figure) for number in numbers]
        position = list(accepted.values).index(name)
        found[name] = Measured(
            accepted.benchmark, accepted.origin, figure, numbers, position, is_whole_curve
        )
    return found


def _picked_points(device: Device) -> dict[str, set[int]]:
    """For each sweep, the indices of the points that the entry picks."""
    nodes = [item.node for item in device.entry.items] + [claim.node for claim in device.claims]
    points: dict[str, set[int]] = {}
    for node in nodes:
        for pick in picks(node):
            with suppress(ValueError, KeyError):  # a point that this device lacks
                points.setdefault(subject(pick) or "", set()).add(picked(pick, device.values))
    return points
