"""A business paper that is being set: its sheet, its words and its habits of type."""

from collections.abc import Callable
from typing import NamedTuple

from jaxlink.datasets.synthetic.business.terms import Field, Terms
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.document.form import Entity

_FACTS = {
    "due_date": 6, "other_date": 3, "order": 5, "customer_id": 5, "code": 3, "terms": 4, "method": 3, "carrier": 2,
    "period": 1.2, "person": 2, "company": 0.6, "subject": 2, "place": 0.6, "status": 0.6, "currency": 0.6, "page": 0.8,
    "tax_id": 1.5, "phone": 0.5, "email": 0.5, "due": 1, "address": 0.6, "seller": 0.3,
}  # fmt: skip
"""How often each fact is stated beside a paper's number and date."""


class Area(NamedTuple):
    """Where a block starts, and how wide it may be."""

    x: float
    y: float
    width: float
    side: float = 0
    """What it keeps to if it is narrower: 0 for the left, 0.5 for the middle and 1 for the right."""

    def at(self, y: float) -> "Area":
        return self._replace(y=y)

    def narrowed(self, width: float) -> "Area":
        width = min(width, self.width)
        return Area(self.x + self.side * (self.width - width), self.y, width, self.side)


class Type(NamedTuple):
    size: float = 1
    bold: bool = False


class Look(NamedTuple):
    """How the pairs of a block are set."""

    colon: str
    case: Callable[[str], str]
    key: Type
    value: Type
    air: float
    """The room between two rows."""

    def keyed(self, key: str) -> str:
        return self.case(key) + self.colon * (not key.endswith((":", "：", "°")))

    def types(self, field: Field) -> tuple[Type, Type]:
        return (Type(self.key.size, True), Type(self.value.size, True)) if field.strong else (self.key, self.value)

    def scaled(self, size: float) -> "Look":
        key, value = (Type(size * font.size, font.bold) for font in (self.key, self.value))
        return self._replace(key=key, value=value, air=size * self.air)


class Paper:
    def __init__(self, sheet: Sheet, trade: str) -> None:
        self.sheet, self.chance, self.terms = sheet, sheet.chance, Terms(sheet.wording, trade)
        self.spacing = sheet.leading - 1
        """The room between two lines of one text."""
        self.plain = self.often(0.15)
        """Whether it has no bold type."""
        self.bands = self.often(0.4)
        """Whether its headings stand on a shade."""
        self.mark = self.chance.choices(("", " :", " -", " ="), (84, 11, 4, 1))[0]
        """What it often has in place of a colon."""
        self.habit = self._any_look()
        self.identity = [self.terms.field("number"), Field(self.terms.key("date"), self.terms.date(0))]
        self.unsaid = list(self.identity)
        self.stated: set[str] = set()

    def often(self, share: float) -> bool:
        return self.chance.random() < share

    def colon(self, share: float) -> str:
        colon = self.sheet.colon(share)
        return self.mark if colon and self.mark and self.often(0.75) else colon

    def look(self) -> Look:
        return self.habit if self.often(0.7) else self._any_look()

    def facts(self, count: int) -> list[Field]:
        """Fields that the paper has not stated yet, starting with its number and date."""
        drawn = [self._fact() for _ in range(count - len(self.unsaid))]
        fields, self.unsaid = self.unsaid, []
        for field in drawn:
            if field.key not in self.stated:
                self.stated.add(field.key)
                fields.append(field._replace(value="") if self.often(0.05) else field)
        if self.often(0.3):
            self.chance.shuffle(fields)
        return fields or [self._fact()]

    def some(self, *groups: str, share: float = 0.6) -> list[Field]:
        """A field each for some of the groups that the language has, and at least one."""
        chosen = [group for group in groups if self.terms.has(group) and self.often(share)] or groups[:1]
        return list({field.key: field for field in map(self.terms.field, chosen)}.values())

    def length(self, text: str, font: Type) -> float:
        """The width at which a text does not wrap."""
        return max(self.sheet.measure(line, font.size) for line in text.split("\n")) + 0.01

    def put(self, text: str, label: str, area: Area, font: Type) -> float:
        """Write an entity, if there is any text, and give its bottom. It shrinks rather than stick out of its area."""
        if not text:
            return area.y
        sheet, size, height = self.sheet, font.size, font.size
        if "\n" in text or sheet.measure(text, size) > area.width - 0.005:
            word, whole = sheet.extent(text)
            unbroken = label == "answer" and whole < 11 and whole * size < 1.4 * area.width
            size = min(size, 0.999 * area.width / (whole if unbroken else word))
            height = sheet.height(text, area.width, size)
        entity = sheet.write(
            text, label, area.x, area.y, area.width, size, area.side, bold=font.bold and not self.plain
        )
        if self.terms.names_issuer(text):
            sheet.issued_by(entity)
        return area.y + height

    def pair(self, field: Field, look: Look, key: Area, value: Area) -> float:
        """Write a key and its value, and give the bottom of the lower."""
        key_type, value_type = look.types(field)
        bottom = self.put(field.key and look.keyed(field.key), "question", key, key_type)
        return max(bottom, self.answer(self.last if field.key else None, field.value, value, value_type))

    def answer(self, key: Entity | None, text: str, area: Area, font: Type) -> float:
        bottom = self.put(text, "answer" if key else "other", area, font)
        if text:
            self.sheet.link(key, self.last)
        return bottom

    @property
    def last(self) -> Entity:
        return self.sheet.entities[-1]

    def rule(self, area: Area) -> None:
        self.sheet.rule(area.x, area.y, area.x + area.width, area.y)

    def _fact(self) -> Field:
        terms, wording = self.terms, self.sheet.wording
        if "fields" in terms.trade and self.often(0.65):
            key, kind = self.chance.choice(terms.listed(terms.trade["fields"]))
            return Field(key, terms.value(kind))
        group = self.chance.choices(list(_FACTS), list(_FACTS.values()))[0]
        if terms.has(group) and self.often(0.9):
            return terms.field(group)
        key, kind = wording.key("code", "date", "name", "word", "number", short=True)
        if self.often(0.3):
            return Field(key, terms.value("remark"))
        return Field(key, terms.value(kind) if kind in ("code", "date", "name") else wording.value(kind))

    def _any_look(self) -> Look:
        chance = self.chance
        bold_key, bold_value = chance.choices(((1, 0), (0, 0), (0, 1), (1, 1)), (9, 8, 2.5, 1))[0]
        key = Type(chance.choice((1, 1, 1, 1, 0.9, 0.8)), bool(bold_key))
        air = self.spacing + chance.choice((0, 0, 0, 0.15, 0.3, 0.6, 1))
        return Look(self.colon(0.58), str.upper if self.often(0.2) else str, key, Type(1, bool(bold_value)), air)
