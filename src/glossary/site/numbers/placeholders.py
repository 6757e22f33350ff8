"""An entry's `{{ }}` on each of its devices."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from markupsafe import Markup

from glossary.entries.entry import HEADLINE, Entry
from glossary.entries.expressions.syntax import Display, Expression, Item, Node, Operation
from glossary.site.charts import Palette, Plot, plots
from glossary.site.model import Shown
from glossary.site.numbers.columns import Column, MakeLink, columns
from glossary.site.numbers.printer import Ledger, Printer
from glossary.site.numbers.tables import TableMaker
from glossary.site.site import Site
from glossary.site.templates import Templates
from glossary.site.text import phrases

UNGATED = ""
"""In place of a device, for what is reported or withheld."""
_COUNTED = re.compile(
    r"\s*(?:[×%]|(?:x|-?fold|per ?cent|of"
    r"|(?!(?:as|is|was|its|this|less|across|versus)\b)[a-z]+s)\b)"
)
"""Words after which a ratio needs no "×", since they say what it counts: "3 times", "4 copies"."""


@dataclass(frozen=True)
class LaidOut:
    """One table or chart."""

    columns: Sequence[Column]
    plots: Mapping[int, Plot]
    """By their number on the page."""


class Layout:
    """An entry's tables and charts, laid out for all the devices that have numbers."""

    def __init__(self, site: Site, entry: Entry) -> None:
        self.entry, self.decisions = entry, site.decisions(entry)
        self.ungated = site.printer(entry, None)
        self.printers = {
            decision.device: site.printer(entry, decision)
            for decision in self.decisions
            if decision.numbers
        }
        self.displays: dict[str, LaidOut] = {}
        palette, count = Palette(), 0
        for placeholder in entry.body.placeholders:
            display = placeholder.shows
            if (
                isinstance(display, Display)
                and display.kind in ("table", "chart")
                and placeholder.source not in self.displays
            ):
                printers = self.printers_of(display, self.printers)
                found = columns(display, printers)
                drawn = (
                    [*plots(display, found, printers, palette)] if display.kind == "chart" else []
                )
                self.displays[placeholder.source] = LaidOut(found, dict(enumerate(drawn, count)))
                count += len(drawn)

    def printers_of(self, shows: Expression, devices: Collection[str]) -> dict[str, Printer]:
        """One for each of these devices, unless `shows` is the same on all of them."""
        if devices and self.entry.measured_names(shows):
            return {device: self.printers[device] for device in devices}
        return {UNGATED: self.ungated}


class Placeholders:
    """Fills them in for some of the devices. They must be asked for in the order of the page."""

    def __init__(
        self, layout: Layout, devices: Sequence[str], ledger: Ledger, templates: Templates
    ) -> None:
        self._layout, self._devices = layout, devices
        self._ledger, self._templates = ledger, templates
        self._blocks: dict[str, deque[int]] = defaultdict(deque)
        """For each source, the blocks in which it stands, the next one first."""
        for placeholder in layout.entry.body.placeholders:
            if placeholder.block != HEADLINE:
                self._blocks[placeholder.source].append(placeholder.block)
        self._named: set[tuple[str, Node]] = set()
        """By device, the absent numbers that a table or an earlier chart names."""
        for placeholder in layout.entry.body.placeholders:
            if isinstance(placeholder.shows, Display) and placeholder.shows.kind == "table":
                self._named.update(product(devices, (i.node for i in placeholder.shows.items)))
        self._told: set[int] = set()
        """The paragraphs that already say that a number is from one machine."""

    def headline(self) -> tuple[tuple[str, Shown, str, str], ...]:
        """For each device: its number, the label, and its name. Nothing while it is withheld."""
        entry = self._layout.entry
        item = entry.headline
        if not item or (entry.measured_names(item.node) and not self._devices):
            return ()
        found = []
        for device, printer in self._layout.printers_of(item.node, self._devices).items():
            label = phrases.html(item.label or printer.label(item))
            found.append((device, printer.show(item, self._ledger), label, printer.device_name))
        return tuple(found)

    def number(self, source: str, item: Item, after: str) -> Markup:
        """`after` is the text that follows it."""
        block = self._blocks[source][0]
        self._blocks[source].rotate(-1)
        is_quotient = isinstance(item.node, Operation) and item.node.operator == "/"
        cards = []
        for device, printer in self._layout.printers_of(item.node, self._devices).items():
            shown = printer.show(item, self._ledger)
            if is_quotient and _COUNTED.match(after):
                shown = replace(shown, text=shown.text.rstrip("×"), range=shown.range.rstrip("×"))
            cards.append((device, shown))
        # A number with no unit runs on into its words: "3 times", "a 3× gain", "40% of".
        has_unit = any(re.search(r"\d\s", shown.text) for _, shown in cards)
        leading = has_unit and block not in self._told
        if leading and any(shown.one_machine for _, shown in cards):
            self._told.add(block)
        tokens = self._layout.entry.body.tokens
        is_cell = tokens[block - 1].type == "td_open" and len(tokens[block].children or ()) == 1
        return self._templates.render("number.html", cards=cards, leading=leading, is_cell=is_cell)

    def display(self, source: str, display: Display, link: MakeLink) -> Markup:
        """A table or a chart."""
        laid = self._layout.displays[source]
        data = {}
        for device, printer in self._layout.printers_of(display, self._devices).items():
            data[device] = TableMaker(device, printer, self._ledger, link).tables(laid.columns)
        if display.kind == "table":
            title = display.options.get("title")
            return self._templates.render("table.html", cards=list(data.items()), title=title)
        cards = []
        for device, tables in data.items():
            charts, drawn = [], []
            for number, plot in laid.plots.items():
                if plot.has(device):
                    charts.append(replace(plot.chart(device, self._templates, link), id=number))
                    drawn += [column.item for column in plot.columns]
            absent = []
            for column in laid.columns:
                if column.item not in drawn and (device, column.item.node) not in self._named:
                    self._named.add((device, column.item.node))
                    absent.append(column.label)
            cards.append((device, charts, tables, absent))
        return self._templates.render("chart.html", cards=cards)
