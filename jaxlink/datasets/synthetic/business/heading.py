"""What stands above a paper's table: who issued it, what it is, and to whom it goes."""

from collections.abc import Callable
from typing import NamedTuple

from jaxlink.datasets.synthetic.business import pairs
from jaxlink.datasets.synthetic.business.paper import Area, Look, Paper, Type
from jaxlink.datasets.synthetic.business.terms import SEPARATORS, Field


class Manner(NamedTuple):
    """How the addresses of one paper stand to their keys."""

    beside: bool
    framed: bool
    underlaid: bool
    aligned: bool
    """Whether an address at the right margin is aligned to it."""
    gap: float


def any_manner(paper: Paper) -> Manner:
    beside, framed = paper.often(0.24), paper.often(0.15)
    underlaid, aligned = paper.often(0.5 if framed else 0.22), not (beside or framed) and paper.often(0.2)
    return Manner(beside, framed, underlaid, aligned, paper.chance.choice((0, 0, 0.15, 0.4, 1)))


def wordmark(paper: Paper, area: Area) -> float:
    """A logo's letters, which are less than the issuer's name."""
    text = paper.chance.choice((str, str, str.lower, str.upper))(paper.terms.brand)
    return paper.put(text, "other", area, Type(paper.chance.uniform(1.6, 3.2), paper.often(0.7)))


def letterhead(paper: Paper, area: Area) -> float:
    """The issuer's name, mostly with its address and the ways to reach it."""
    chance, terms = paper.chance, paper.terms
    name = terms.issuer.upper() if paper.often(0.2) else terms.issuer
    if area.side == 1 and paper.often(0.4):
        area = area.narrowed(chance.uniform(14, 22))._replace(side=0)
    y, small, draw = area.y + chance.choice((0, 0, 3)), chance.choice((1, 1, 0.9, 0.8)), chance.random()
    if draw < 0.35:
        y = _name_and_address(paper, f"{name}\n{terms.address()}", "other", area.at(y), Type(small))
    else:
        font = Type(chance.choice((1.15, 1.3, 1.5, chance.uniform(1.3, 2.8))), paper.often(0.75))
        y = paper.put(name, "other", area.at(y), font) + paper.spacing + chance.choice((0, 0.2, 1))
        if terms.has("slogan") and paper.often(0.2):
            y = paper.put(terms.say("slogan"), "other", area.at(y), Type(small)) + chance.uniform(0.3, 1.2)
        if draw > 0.8:
            return y
        address = terms.address().replace("\n", chance.choice((", ", " · ", " | ")) if paper.often(0.3) else "\n")
        y = paper.put(address, "other", area.at(y), Type(small))
    return contacts(paper, area.at(y + paper.spacing + chance.choice((0, 0, 1))), small) if paper.often(0.7) else y


def contacts(paper: Paper, area: Area, size: float) -> float:
    bare = paper.chance.choice((0, 0, 0.5, 1))
    fields = paper.some("phone", "phone", "email", "web", share=0.45)
    fields = [Field("", field.value) if paper.often(bare) else field for field in fields]
    fields += paper.some("tax_id", "tax_id", "registry", "iban", share=0.3) if paper.often(0.55) else []
    look = as_text(paper, size)
    if area.side != 0.5 and paper.often(0.15):
        return pairs.listed(paper, fields, area, look, "")
    return (pairs.inline if paper.often(0.5 if area.side == 0.5 else 0.2) else pairs.running)(paper, fields, area, look)


def title(paper: Paper, area: Area) -> float:
    """The kind of paper. Where its number follows, it is that number's key."""
    chance, terms = paper.chance, paper.terms
    font = Type(chance.choice((1.1, 1.3, 1.6, chance.uniform(1.4, 3))), paper.often(0.75))
    case = str.upper if paper.often(0.5) else str
    if paper.unsaid and terms.has("numbered") and paper.often(0.3):
        return _numbered_title(paper, area, Look("", case, font, font, paper.spacing))
    text = case(terms.say("title"))
    if terms.has("greeting") and paper.often(0.04):
        text = f"{terms.say('greeting')} {terms.wording.words(1, 3).lower()} {text.lower()}"
    elif paper.often(0.03):
        text += f" {terms.today.year}"
    if paper.often(0.12):
        return _split_title(paper, text, area, font)
    y = paper.put(text, "header", area, font)
    if paper.unsaid and paper.often(0.1):
        key, look = chance.choice(("#", "#", "No.", "Nº")), paper.habit._replace(colon="")
        return pairs.running(paper, [Field(key, paper.unsaid.pop(0).value)], area.at(y + 0.4), look)
    if terms.has("stamp") and paper.often(0.12):
        return paper.put(case(terms.say("stamp")), "other", area.at(y + 0.5), Type(chance.uniform(0.8, 1.3)))
    if paper.often(0.1):
        paper.rule(area.at(y + 0.3))
    elif paper.often(0.08):
        paper.sheet.shade((area.x - 0.3, area.y - 0.3, area.x + area.width + 0.3, y + 0.3))
    return y


def facts(paper: Paper, area: Area, most: int = 7) -> float:
    """The paper's number, its date and the like."""
    fields = paper.facts(paper.chance.randint(2, most + 3 * (area.width > 34)))
    return headed(paper, "section", fields, area) if paper.often(0.08) else pairs.any_layout(paper, fields, area)


def boxes(paper: Paper, area: Area) -> float:
    """Facts in a printed grid of keys over values, of which many may be left empty."""
    chance, known = paper.chance, len(paper.unsaid)
    fields, empty = paper.facts(chance.randint(4, 14)), chance.choice((0, 0, 0.2, 0.5, 0.7))
    fields = [f._replace(value="") if n >= known and paper.often(empty) else f for n, f in enumerate(fields)]
    return pairs.stacked(paper, fields, area, paper.look(), chance.choice(("cells", "cells", "grid", "grid", "keys")))


def strip(paper: Paper, area: Area) -> float:
    """A template's row of keys about the order, with few values or none."""
    fields = paper.some("order", "person", "carrier", "other_date", "carrier", "terms", "due_date", share=0.75)
    filled = paper.chance.choice((0, 0, 0.3, 0.7))
    fields = [field if paper.often(filled) else field._replace(value="") for field in fields]
    return pairs.stacked(paper, fields, area, paper.look(), paper.chance.choice(("grid", "grid", "band", "keys")))


def dateline(paper: Paper, area: Area) -> float:
    """A letter's place and date, which have no key."""
    return paper.put(f"{paper.terms.value('place')}, {paper.terms.date(0)}", "other", area, Type())


def headed(
    paper: Paper,
    group: str,
    fields: list[Field],
    area: Area,
    layout: Callable[[Paper, list[Field], Area], float] = pairs.any_layout,
) -> float:
    """Pairs under a heading, which is the parent of their keys."""
    sheet, area = paper.sheet, area._replace(side=0)
    if not paper.terms.has(group):
        return layout(paper, fields, area)
    text, font = paper.habit.case(paper.terms.say(group)) + sheet.colon(0.3), Type(paper.chance.choice((1, 1.2)), True)
    y, first = paper.put(text, "header", area, font) + 0.2, len(sheet.entities)
    _underlay(paper, area, y)
    y = layout(paper, fields, area.at(y + paper.chance.uniform(0.1, 0.9)))
    sheet.adopt(sheet.entities[first - 1], first)
    return y


def party(paper: Paper, area: Area, group: str, look: Look, manner: Manner) -> float:
    """An address under or beside its key."""
    chance, terms, sheet = paper.chance, paper.terms, paper.sheet
    own = group in ("seller", "remit_to")
    text = "\n".join([terms.issuer, terms.address(), *terms.bare_contacts()]) if own else terms.party()
    key = look.keyed(terms.key(group))
    outer = area = area.narrowed(30)._replace(side=area.side * manner.aligned)
    if manner.framed:
        area = Area(area.x + 0.4, area.y + 0.3, area.width - 0.8)
    y, length = paper.put(key, "question", area, look.key), paper.length(key, look.key)
    if manner.beside and length < 0.4 * area.width:
        indent = length + chance.uniform(0.4, 2.5)
        area = Area(area.x + indent, area.y, area.width - indent)
    elif manner.underlaid:
        _underlay(paper, outer, y + 0.2)
        area = area.at(y + 0.4 + manner.gap)
    else:
        area = area.at(y + paper.spacing + manner.gap)
    parent = paper.last
    if paper.often(0.05):
        text = text.replace("\n", ", ") if paper.often(0.5) else text.partition("\n")[0]
    y = _name_and_address(paper, text, "answer", area, Type())
    sheet.link(parent, paper.last)
    if paper.often(0.35):
        fields = paper.some("tax_id", "phone", "email", "customer_id", "person", share=0.3)
        y = pairs.running(paper, fields, area.at(y + paper.spacing + chance.choice((0, 0, 0.8))), as_text(paper, 1))
    if manner.framed:
        y += chance.uniform(0.3, 1.5)
        sheet.frame((outer.x, outer.y, outer.x + outer.width, y))
    return y


def window(paper: Paper, area: Area) -> float:
    """The customer's address without a key, as an envelope shows it, at times under the sender's in one line."""
    area = area.narrowed(30)._replace(side=0)
    if paper.often(0.35):
        y = sender(paper, area, paper.chance.uniform(0.6, 0.8))
        if paper.often(0.5):
            paper.rule(area.at(y + 0.1))
        area = area.at(y + paper.chance.uniform(0.5, 1.5))
    text = paper.terms.party()
    font = Type(paper.chance.choice((1, 1, 1.1)), paper.often(0.1))
    return _name_and_address(paper, text.upper() if paper.often(0.15) else text, "other", area, font)


def sender(paper: Paper, area: Area, size: float, more: tuple[Field, ...] = ()) -> float:
    """The issuer's name and address in a line."""
    parts = [paper.terms.issuer, *paper.terms.address().split("\n")]
    if paper.often(0.3):
        legal = f". {paper.terms.say('leads')}" if paper.terms.has("leads") and paper.often(0.15) else ""
        parts = [paper.chance.choice(SEPARATORS).join(parts) + legal]
    return pairs.inline(paper, [*(Field("", part) for part in parts), *more], area, as_text(paper, size))


def as_text(paper: Paper, size: float) -> Look:
    """Pairs that are set like the lines of the address which they follow."""
    return Look(paper.colon(0.55), str, Type(size, paper.often(0.2)), Type(size), paper.spacing * size)


def _numbered_title(paper: Paper, area: Area, look: Look) -> float:
    terms = paper.terms
    key, number = terms.say("numbered"), paper.unsaid.pop(0).value
    word, _, sign = key.rpartition(" ")
    joined = word and sign.casefold() in ("#", "n°", "nº") and paper.often(0.5)
    fields = [Field(word, sign + number) if joined else Field(key, number)]
    if paper.unsaid and terms.has("dated") and paper.often(0.25):
        fields.append(Field(terms.say("dated"), paper.unsaid.pop(0).value))
    length = sum(paper.length(f"{look.case(field.key)}  {field.value}  ", look.key) for field in fields)
    look = look.scaled(min(1, area.width / length))
    space = 0.33 * look.key.size
    if look.key.size < 0.9:
        return pairs.running(paper, fields, area, look.scaled(1 / look.key.size))
    return pairs.in_line(paper, fields, area, look, space, apart=space)


def _split_title(paper: Paper, text: str, area: Area, font: Type) -> float:
    """A title with a second part beside or under it, which is no value."""
    terms, second = paper.terms, Type(font.size * paper.chance.choice((1, 0.8, 0.6)), paper.often(0.4))
    more = terms.say(paper.chance.choice([group for group in ("title", "stamp", "section") if terms.has(group)]))
    start = paper.length(text, font) + paper.chance.uniform(0.8, 5)
    if start + paper.length(more, second) > area.width or paper.often(0.4):
        return paper.put(more, "header", area.at(paper.put(text, "header", area, font) + 0.4), second)
    area = area.narrowed(start + paper.length(more, second))._replace(side=0)
    paper.put(
        more, "header", Area(area.x + start, area.y + 0.8 * (font.size - second.size), area.width - start), second
    )
    return paper.put(text, "header", area, font)


def _name_and_address(paper: Paper, text: str, label: str, area: Area, font: Type) -> float:
    """One entity, whose first line is at times bold or larger, and whose lines may stand apart."""
    chance, (name, *lines) = paper.chance, text.split("\n")
    first = Type(font.size * chance.choice((1, 1, 1.1, 1.25)), True) if lines and paper.often(0.4) else font
    air = paper.spacing * font.size + chance.choice((0, 0, 0, 0, 0.25, 0.6))
    gap = chance.choice((0, 0, chance.randrange(len(lines) or 1), len(lines) - 1)) if paper.often(0.22) else None
    y = paper.put(name, label, area, first)
    for number, line in enumerate(filter(None, lines)):
        y = paper.put(line, label, area.at(y + air + (number == gap) * chance.uniform(0.3, 1.3)), font)
        paper.sheet.join_last()
    return y


def _underlay(paper: Paper, area: Area, bottom: float) -> None:
    """A shade behind a heading, a line under it, or neither."""
    if paper.bands:
        paper.sheet.shade((area.x - 0.2, area.y - 0.2, area.x + area.width, bottom))
    elif paper.often(0.7):
        paper.rule(area.at(bottom))
