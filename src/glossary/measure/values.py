"""A run's figures as the values that expressions compute with."""

from dataclasses import replace
from decimal import Decimal

from glossary.entries.evaluate import Series, Value
from glossary.measure.runs import Run
from glossary.units import Quantity


def values_of(run: Run) -> dict[str, Value]:
    numbers = {name: metric.quantity(metric) for name, metric in run.metrics.items()}
    for name, metric in run.metrics.items():
        if metric.parts and numbers[name].spread:
            parts = {part: numbers[part] for part in metric.parts.values() if numbers[part].value}
            for each, shown in _adding_up(name, numbers[name], parts).items():
                numbers[each] = replace(numbers[each], shown=shown)
    values: dict[str, Value] = dict(numbers)
    for name, sweep in run.sweeps.items():
        values[name] = Series(
            tuple(
                (Quantity(point.at, sweep.over_unit), sweep.quantity(point))
                for point in sweep.points
            )
        )
    return values


def _adding_up(name: str, total: Quantity, parts: dict[str, Quantity]) -> dict[str, Decimal]:
    """Digits for a total and its parts, such that the parts' sum rounds to the total."""
    coarsest = max(map(_last_place, parts.values()), default=_last_place(total))
    step = min(_last_place(total), coarsest)
    shown, target = _rounded_to(step, total, parts)
    # A reader takes the zero of "140 ms" for a digit, so 23 and 120 would not add up to it.
    ones = Decimal(repr(Quantity(1, total.readable().unit).to(total.unit).value))
    if 2 * abs(target - sum(shown.values())) > ones:
        shown, target = _rounded_to(step.scaleb(-1), total, parts)
    return {**shown, name: target}


def _rounded_to(
    step: Decimal, total: Quantity, parts: dict[str, Quantity]
) -> tuple[dict[str, Decimal], Decimal]:
    steps = {part: _last_place(number) for part, number in parts.items()}
    exact = {part: Decimal(repr(number.value)) for part, number in parts.items()}
    shown = {part: exact[part].quantize(min(step, steps[part])) for part in parts}
    target = Decimal(repr(total.value)).quantize(step)
    # Rounding can leave a step or two over. They go to the parts that it wronged the most.
    for _ in parts:
        if not (gap := target - sum(shown.values(), Decimal()).quantize(step)):
            break
        coarsest = [part for part in parts if steps[part] >= step]
        wronged = max(coarsest, key=lambda part: (exact[part] - shown[part]) * gap)
        shown[wronged] += step.copy_sign(gap)
    return shown, target


def _last_place(number: Quantity) -> Decimal:
    return Decimal(1).scaleb(int(number.rounded().as_tuple().exponent))
