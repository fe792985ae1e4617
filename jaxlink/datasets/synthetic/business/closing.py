"""What follows a paper's totals: how to pay, its terms, a signature, a payment slip and the footer."""

from jaxlink.datasets.synthetic import choices
from jaxlink.datasets.synthetic.business import heading, pairs
from jaxlink.datasets.synthetic.business.paper import Area, Look, Paper, Type
from jaxlink.datasets.synthetic.business.terms import Field


def prose(paper: Paper, area: Area) -> float:
    font, side = Type(paper.chance.choice((1, 1, 0.9, 0.75))), paper.chance.choice((0, 0, 0, 0.5))
    y = area.y
    for _ in range(paper.chance.choice((1, 1, 2, 3))):
        y = paper.put(paper.terms.sentences(2), "other", area._replace(y=y, side=side), font)
        y += paper.spacing + paper.chance.choice((0.1, 0.5, 1))
    return y


def letter(paper: Paper, area: Area) -> float:
    """A greeting and the sentence that leads to the table."""
    y = area.y
    for group in ("greeting", "opening")[paper.often(0.5) :]:
        if paper.terms.has(group):
            y = paper.put(paper.terms.say(group), "other", area._replace(y=y, side=0), Type()) + 0.8
    return y


def thanks(paper: Paper, area: Area) -> float:
    text, font = paper.terms.say("thanks"), Type(paper.chance.choice((1, 1, 1.3)), paper.often(0.4))
    return paper.put(
        text.upper() if paper.often(0.25) else text, "other", area._replace(side=paper.often(0.6) / 2), font
    )


def regards(paper: Paper, area: Area) -> float:
    """A closing formula over a name, which is no pair."""
    terms, area = paper.terms, area._replace(side=paper.chance.choice((0, 0, 0, 1)))
    y = paper.put(terms.say("regards" if terms.has("regards") else "thanks"), "other", area, Type())
    lines = [terms.value(kind) for kind in ("name", "job", "issuer") if paper.often(0.5)] or [terms.issuer]
    y += paper.spacing + paper.chance.choice((0, 0, 1, 2.5))
    return paper.put("\n".join(lines), "other", area.at(y), Type(1, paper.often(0.2)))


def stray(paper: Paper, area: Area) -> float:
    """A few words that stand alone, as a name would, and are neither the issuer nor a value."""
    chance, terms = paper.chance, paper.terms
    kind = chance.choice(("method", "terms", "carrier", "web", "remark", "remark", "name", "job", "place", "bank"))
    text = terms.say("stamp") if terms.has("stamp") and paper.often(0.15) else terms.value(kind)
    font = Type(chance.choice((1, 1, 0.85, 1.15)), paper.often(0.25))
    return paper.put(text, "other", area._replace(side=chance.choice((0, 0, 0.5, 1))), font)


def notice(paper: Paper, area: Area) -> float:
    """A heading over prose, which is no pair."""
    terms = paper.terms
    text = terms.say("notices") if terms.has("notices") else terms.wording.heading()
    font, area = Type(paper.chance.choice((1, 1, 1.2)), paper.often(0.8)), area._replace(side=0)
    y = paper.put(paper.habit.case(text), "header", area, font)
    return prose(paper, area.at(y + paper.spacing + paper.chance.choice((0, 0.3, 0.8))))


def mention(paper: Paper, area: Area) -> float:
    """Pairs that follow prose in its line."""
    terms = paper.terms
    lead = terms.say("leads") if terms.has("leads") and paper.often(0.7) else terms.sentences(1)
    fields = _account(paper) if paper.often(0.5) else paper.some("tax_id", "registry", "phone", "due_date", share=0.4)
    look = heading.as_text(paper, paper.chance.choice((1, 0.9, 0.75)))
    return pairs.inline(paper, [Field("", lead), *fields], area._replace(side=paper.often(0.3) / 2), look)


def conditions(paper: Paper, area: Area) -> float:
    """Lines of keys whose values are plain words."""
    fields = paper.some("terms", "method", "carrier", "subject", "due_date", "note", share=0.4)
    look = paper.look()._replace(colon=paper.colon(1))
    return (pairs.running if paper.often(0.7) else pairs.listed)(paper, fields, area._replace(side=0), look)


def remark(paper: Paper, area: Area) -> float:
    """A key whose value is a sentence or two."""
    group = paper.chance.choice(("note", "note", "terms", "in_words", "method", "due_date", "subject"))
    field = paper.terms.field(group if paper.terms.has(group) else "note")
    fields = [field._replace(value="") if paper.often(0.12) else field]
    look, area = paper.look(), area._replace(side=0)
    if paper.often(0.5):
        return pairs.running(paper, fields, area, look._replace(colon=paper.sheet.wording.colon))
    look = look._replace(colon=paper.colon(1)) if group == "note" else look
    y = paper.put(look.keyed(field.key), "question", area, Type(look.key.size, paper.often(0.75)))
    return paper.answer(paper.last, fields[0].value, area.at(y + look.air), Type(paper.chance.choice((1, 0.9))))


def bank(paper: Paper, area: Area) -> float:
    fields, area = _account(paper), area._replace(side=0)
    return (
        heading.headed(paper, "payment", fields, area) if paper.often(0.55) else pairs.any_layout(paper, fields, area)
    )


def options(paper: Paper, area: Area) -> float:
    """A line of tick boxes."""
    sheet = paper.sheet
    return choices.options(sheet, None, choices.some_options(sheet, 4), choices.any_boxes(sheet), *area[:3])


def remittance(paper: Paper, area: Area) -> float:
    return heading.party(paper, area, "remit_to", paper.look(), heading.any_manner(paper))


def signature(paper: Paper, area: Area) -> float:
    """Lines to sign on, which are left empty."""
    area, look = area.narrowed(paper.chance.uniform(14, 24)), paper.look()
    key = paper.terms.say("signature")
    if paper.often(0.5):
        paper.rule(area.at(area.y + 2))
        return paper.put(key, "question", area._replace(y=area.y + 2.3, side=paper.often(0.5) / 2), look.key)
    y = area.y
    for text in (key, paper.terms.say("date"))[: paper.chance.randint(1, 2)]:
        y = paper.put(look.keyed(text), "question", Area(area.x, y + 1, area.width * 0.7), look.key)
        paper.sheet.rule(paper.last.box[2] + 0.4, y, area.x + area.width, y)
    return y


def slip(paper: Paper, area: Area, total: Field) -> float:
    """The part to tear off, which repeats the paper's number and total."""
    terms, half = paper.terms, area.width / 2 - 1
    paper.rule(area)
    y = paper.put(terms.say("slip"), "other", area._replace(y=area.y + 0.5, side=0.5), Type(0.8)) + 1
    fields = [*paper.identity, *paper.some("due_date", "customer_id"), total, Field(terms.say("enclosed"), "")]
    addressed = remittance if paper.often(0.6) else heading.window
    return max(addressed(paper, Area(area.x, y, half)), pairs.any_layout(paper, fields, Area(half + 2, y, half, 1)))


def small_print(paper: Paper, area: Area) -> float:
    """A sentence at the foot of a page, where the issuer's address could stand."""
    chance, terms = paper.chance, paper.terms
    made_up = terms.wording.words(5, 22).capitalize() + chance.choice((".", ".", ""))
    text = chance.choice((made_up, terms.sentences(2), terms.say("leads") if terms.has("leads") else made_up))
    return paper.put(text, "other", area._replace(side=chance.choice((0.5, 0.5, 0))), Type(chance.uniform(0.65, 0.9)))


def footer(paper: Paper, area: Area) -> float:
    """Small print about the issuer, in columns or in running lines."""
    size, terms = paper.chance.uniform(0.65, 0.9), paper.terms
    if paper.often(0.5):
        paper.rule(area.at(area.y - 0.4))
    legal = paper.some("tax_id", "registry", "registry", "person")
    # A bank or a court may be named without a key, and is not the issuer.
    named = paper.chance.choice((terms.value("bank"), f"{terms.wording.words(1, 1).title()} {terms.value('place')}"))
    legal = [Field("", named)] * paper.often(0.3) + legal
    groups = [paper.some("phone", "phone", "email", "web"), _account(paper), legal]
    groups = paper.chance.sample(groups, paper.chance.randint(1, 3))
    look = Look(paper.colon(0.55), str, Type(size, paper.often(0.15)), Type(size), paper.spacing * size)
    if paper.often(0.55):
        area, fields = area._replace(side=paper.chance.choice((0.5, 0.5, 0))), [f for group in groups for f in group]
        if paper.often(0.65):
            return heading.sender(paper, area, size, tuple(fields))
        return pairs.inline(paper, fields, area, look)
    width = area.width / (len(groups) + 1)
    ends = [paper.put(f"{terms.issuer}\n{terms.address()}", "other", area._replace(width=width - 1), Type(size))]
    for number, fields in enumerate(groups, 1):
        place = Area(area.x + number * width, area.y, width - 0.8)
        listed = all(field.key for field in fields) and paper.often(0.25)
        ends.append(
            pairs.listed(paper, fields, place, look, "") if listed else pairs.running(paper, fields, place, look)
        )
    return max(ends)


def page_number(paper: Paper, area: Area) -> float:
    field, area = paper.terms.field("page"), area._replace(side=paper.chance.choice((1, 1, 0.5, 0)))
    text = f"{field.key} {field.value}" if paper.terms.has("page") and paper.often(0.75) else field.value.split()[0]
    return paper.put(text, "other", area, Type(0.8))


def _account(paper: Paper) -> list[Field]:
    numbers = ("iban", "bic") if paper.often(0.6) else ("account", "account", "bic")
    named = paper.some("bank", "holder") if paper.often(0.75) else []
    return named + list({field.key: field for field in map(paper.terms.field, numbers)}.values())
