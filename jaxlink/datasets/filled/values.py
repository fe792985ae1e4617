"""Made-up text that suits a field, by what its key and its tooltip ask for."""

import random
import re
from datetime import date, timedelta
from functools import cache

from faker import Faker

from jaxlink.datasets.filled.fields import Field

_KINDS = {
    "email": r"e-?mail",
    "phone": r"phone|\bfax\b|\btel\b",
    "ssn": r"social security n|\bssn|\bi?tin\b|identifying n",
    "ein": r"\bein\b|employer id",
    "postcode": r"\bzip|postal",
    "date": r"\bdate|\bdob\b|mm ?/ ?(dd|yy)|^from\b|^to\b|\bwhen\b",
    "text": r"explain|describe|explanation|remarks|reason|\bwhy\b|comments|additional information",
    "count": r"how many|number of|\bage\b|hours|page number|part number|item number|feet|inches|weight|height",
    "money": r"amount|total|income|\bvalue|\bcost|wages|expense|payment|balance|(add|from) lines? \d|\$|salary|price",
    "street": r"street|address",
    "unit": r"\bapt\b|apartment|suite",
    "city": r"\bcity|\btown|place of|county",
    "country": r"country|citizenship|nationality",
    "state": r"\bstate\b|province",
    "initial": r"^\W*(middle initial|m\.? ?i\b)",
    "code": r"number|\bno\.|\bcode|\bid\b|digits|#",
    "last": r"last name|family name|surname|maiden",
    "first": r"first name|given name|middle name",
    "company": r"employer|business|company|organi[sz]ation|creditor|facility|\bfirm|school|\bbank|agency",
    "relation": r"relationship",
    "name": r"name|signature|debtor|spouse",
    "job": r"occupation|\btitle|\bjob|position",
    "year": r"\byear",
    "percent": r"percent|%",
}  # fmt: skip
_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _KINDS.items()}
_FAKED = {
    "email": "email", "ssn": "ssn", "ein": "ein", "postcode": "postcode", "street": "street_address", "city": "city",
    "country": "country", "last": "last_name", "first": "first_name", "company": "company", "name": "name",
    "job": "job", "year": "year",
}  # fmt: skip
_SHAPES = {
    "phone": ("%##-###-####", "(%##) ###-####", "%#########", "%##.###.####"),
    "count": ("%", "%", "%#", "%##"),
    "unit": ("%", "%#", "%##", "%?"),
    "initial": ("?",),
    "code": ("#########", "######", "??#######", "###-####", "???##########", "##-#####"),
    "percent": ("%#", "%.#", "%#.##"),
}
_DATES = ("%m/%d/%Y",) * 4 + ("%m/%d/%y", "%m-%d-%Y", "%Y-%m-%d", "%b %d, %Y", "%d %B %Y")
_RELATIONS = ("Spouse", "Son", "Daughter", "Mother", "Father", "Friend", "Sister", "Brother", "Self", "Neighbor")
_DATE_PARTS = {(2, 2, 4): "%m %d %Y", (2, 2, 2): "%m %d %y", (2, 4): "%m %Y"}
_CAPITALS = "ABCDEFGHJKLMNPRSTUVWXYZ"


@cache
def _faker() -> Faker:
    return Faker("en_US", use_weighting=False)


def kind_of(*descriptions: str) -> str | None:
    """By the first description that tells. One that asks for a whole address has its city and its postcode too."""
    for text in descriptions:
        kinds = [kind for kind, pattern in _PATTERNS.items() if pattern.search(text)]
        if len(text) > 60:  # A long label names its subject first.
            kinds = [kind for kind in kinds if _PATTERNS[kind].search(text[:40])] or kinds
        if kinds:
            return "address" if "street" in kinds and {"city", "postcode"} & {*kinds} else kinds[0]
    return None


class Writer:
    """One person's answers and habits."""

    def __init__(self, chance: random.Random) -> None:
        self._chance, self._fake = chance, _faker()
        self._fake.seed_instance(chance.getrandbits(32))
        self._date, self._money = (
            chance.choice(_DATES),
            chance.choice(("{:,.0f}", "{:,.2f}", "{:,.2f}", "{:.0f}", "{:.2f}")),
        )
        self._capitals, self._dollars = chance.random() < 0.25, chance.random() < 0.25

    def value(self, field: Field, kind: str | None, room: int, lines: int, has_sign: bool) -> str:
        """For a field with `room` for so many characters on each of its lines. A line break is kept where it can be."""
        if field.options:
            return self._chance.choice(field.options)
        # A wide field that takes one character is meant to be signed by hand.
        most = room * lines if field.length == 1 and room > 12 else min(field.length or room * lines, room * lines)
        kind = None if kind == "money" and room > 40 else "address" if kind == "street" and lines > 1 else kind
        for _ in range(4):
            text = self._text(kind or self._any(room, lines), most, lines, has_sign)
            text = re.sub(r"[^\w ]", "", text).upper() if field.comb else text.upper() if self._capitals else text
            if len(text) <= most:
                return text
        return text[: most + 1].rpartition(" ")[0].rstrip(",") or text[:most]

    def parts(self, field: Field, kind: str | None, rooms: list[int]) -> list[str]:
        """For each of the parts along a line."""
        lengths = tuple(part.length or min(room, 4) for part, room in zip(field.parts, rooms, strict=True))
        if lengths in _DATE_PARTS or (kind == "date" and len(lengths) in (2, 3)):
            return self._day().strftime(_DATE_PARTS.get(lengths, "%m %d %y" if len(lengths) == 3 else "%m %y")).split()
        if max(lengths) < 10 or kind not in ("name", "first", "last"):
            return [self._fake.numerify("#" * length) for length in lengths]
        kinds = ["initial" if length == 1 else "last" if place else "first" for place, length in enumerate(lengths)]
        return [
            self.value(part, own, room, 1, False) for part, own, room in zip(field.parts, kinds, rooms, strict=True)
        ]

    def _any(self, room: int, lines: int) -> str:
        if lines > 1 and room > 25:
            return "text"
        return self._chance.choice(
            ("count", "code") if room < 8 else ("words", "words", "name", "code", "city", "none")
        )

    def _day(self) -> date:
        return date(1950, 1, 1) + timedelta(self._chance.randrange(28_000))

    def _text(self, kind: str, most: int, lines: int, has_sign: bool) -> str:
        chance, fake = self._chance, self._fake
        if kind in _FAKED:
            return str(fake.format(_FAKED[kind]))
        if kind in _SHAPES:
            shape = "#" * most if kind in ("code", "phone") and most < 13 else chance.choice(_SHAPES[kind])
            return fake.bothify(shape, _CAPITALS)
        match kind:
            case "date":
                return self._day().strftime(self._date if most > 10 else "%m/%d/%Y" if most == 10 else "%m/%d/%y")
            case "money":
                amount = self._money.format(10 ** chance.uniform(0.5, 5.5) * (chance.random() > 0.06))
                return "$" + amount if self._dollars and not has_sign else amount
            case "state":
                return str(fake.state() if most > 14 and chance.random() < 0.4 else fake.state_abbr())
            case "address":
                street, town = fake.street_address(), f"{fake.city()}, {fake.state_abbr()} {fake.postcode()}"
                return f"{street}\n{town}" if lines > 1 else f"{street}, {town}"
            case "relation":
                return chance.choice(_RELATIONS)
            case "none":
                return chance.choice(("N/A", "None", "Unknown", "Same as above", "Yes", "No"))
            case "text":
                return str(fake.text(max(min(int(most * chance.uniform(0.3, 0.9)), 400), 8))).replace("\n", " ")
        return " ".join(fake.words(chance.randint(1, 4))).capitalize()
