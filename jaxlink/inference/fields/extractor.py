"""The step from a document's linked pages to its record."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain

from jaxlink.document.form import Form
from jaxlink.inference.fields import amounts, choosing, items, sums
from jaxlink.inference.fields.candidates import Candidate, Search, is_priced
from jaxlink.inference.fields.choosing import Choice
from jaxlink.inference.fields.keys import IGNORED, Keys, Matcher
from jaxlink.inference.fields.record import Found, Record
from jaxlink.inference.fields.schema import Column, Schema
from jaxlink.inference.fields.sightings import Place, Sighting, sightings
from jaxlink.inference.fields.values import Parser, plain


class Extractor:
    """A schema, made ready for any number of documents."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._matcher = self._matcher_of(schema.fields, schema.ignore)
        words = (schema.sum.adjustments, schema.sum.payments) if schema.sum else ([], [])
        self._adjustments, self._payments = (Matcher({"any": Keys([own], own)}, schema.fillers) for own in words)
        # A column of tax or of dates is known as such by the fields' keys, and is then no column's last resort.
        sums_of_lines = (schema.sum.total, schema.sum.subtotal) if schema.sum else ()
        fields = [field for name, field in schema.fields.items() if name not in sums_of_lines]
        others = [*schema.ignore, *(key for field in fields for key in chain(*field.keys))]
        self._columns = {name: self._matcher_of(columns, others) for name, columns in schema.tables.items()}

    def _matcher_of(self, columns: Mapping[str, Column], ignored: Sequence[str]) -> Matcher:
        keys = {name: Keys(column.keys, column.contains) for name, column in columns.items()}
        return Matcher(keys | {IGNORED: Keys([ignored])}, self.schema.fillers)

    def record(self, pages: Form | Iterable[Form]) -> Record:
        """Of one document, from the pages that `Linker.predict` gives for it."""
        pages, schema = [pages] if isinstance(pages, Form) else list(pages), self.schema
        parser = Parser((entity.text for page in pages for entity in page.entities), schema.locale)
        seen = [one for page in pages for one in sightings(page)]
        search = Search(pages, schema.fields, self._matcher, parser)
        parser.needed_order = search.needed_order(seen)
        wholes = items.whole_tables(pages, self._is_sum) if schema.tables else []
        tables = {name: items.items(wholes, own, self._columns[name], parser) for name, own in schema.tables.items()}
        candidates = search.candidates(seen, set().union(*(table.entities for table in tables.values())))
        if schema.sum:
            candidates[schema.sum.total] = self._without_settled(candidates[schema.sum.total])
        choices = {name: choosing.choose(candidates[name], field) for name, field in schema.fields.items()}
        settled, fault = self._settle(choices, candidates, pages, seen, tables, parser)
        choices |= settled
        review = [
            f"{name}: {doubt}"
            for name, field in schema.fields.items()
            for doubt in choosing.doubts(choices[name], field)
        ]
        review += self._out_of_order(choices)
        review += [f"{name}.{doubt}" for name, table in tables.items() for doubt in table.doubts]
        return Record(
            pages[0].source if pages else "",
            {name: choice and _found(choice) for name, choice in choices.items()},
            {name: table.rows for name, table in tables.items()},
            review + ([fault] if fault else []),
        )

    def _without_settled(self, totals: list[Candidate]) -> list[Candidate]:
        """That nothing is left to pay, or nothing is paid yet, does not say what the total was."""
        return [one for one in totals if one.parsed.value != 0 or not self._payments.match(one.seen.key)] or totals

    def _out_of_order(self, choices: Mapping[str, Choice | None]) -> Iterator[str]:
        found = {name: choice.chosen.parsed.value for name, choice in choices.items() if choice}
        days = {name: value for name, value in found.items() if isinstance(value, date)}
        for name, day in days.items():
            if (other := self.schema.fields[name].after) and day < days.get(other, day):
                yield f"{name}: {day} is earlier than {other}, {days[other]}"

    def _is_sum(self, key: str) -> bool:
        roles = self.schema.sum
        return roles is not None and bool({roles.total, roles.subtotal, roles.tax} & self._matcher.exact(key).keys())

    def _settle(
        self,
        choices: Mapping[str, Choice | None],
        candidates: Mapping[str, list[Candidate]],
        pages: Sequence[Form],
        seen: Sequence[Sighting],
        tables: Mapping[str, items.Items],
        parser: Parser,
    ) -> tuple[dict[str, Choice], str | None]:
        if (roles := self.schema.sum) is None:
            return {}, None
        table, _, column = (roles.items or "").rpartition(".")
        lines = [row[column] for row in tables[table].rows] if roles.items else []
        stated = [one for one in seen if one.place not in (Place.LIST, Place.IN_TEXT)]
        adjusting = [one.text for one in stated if self._adjustments.match(one.key) and not self._is_sum(one.key)]
        taxing = [one.text for one in stated if roles.tax in self._matcher.match(one.key)]
        listed = tables[table].entities if roles.items else set()
        loose = [e.text for page in pages for e in page.entities if (page.page, e.id) not in listed]
        paying = [one for one in seen if one.place is not Place.LIST and self._payments.match(one.key)]
        payments = ((one.key, parser.number(one.text).value) for one in paying if is_priced(plain(one.text)))
        figures = sums.Figures(
            _decimals(lines),
            _decimals(parser.number(text).value for text in adjusting),
            _decimals(amounts.rate(plain(text)) for text in taxing + adjusting),
            set(_decimals(parser.number(text).value for text in loose)),
            [(key, value) for key, value in payments if isinstance(value, Decimal)],
        )
        settled, fault = sums.settle(roles, choices, candidates, figures)
        return settled, fault and f"{roles.total}: {fault}"


def _decimals(values: Iterable[object]) -> list[Decimal]:
    return [value for value in values if isinstance(value, Decimal)]


def _found(choice: Choice) -> Found:
    seen = choice.chosen.seen
    return Found(choice.chosen.parsed.value, seen.text, seen.key or None, choice.score, seen.page, seen.box)
