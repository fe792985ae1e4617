"""The text of a business paper, from its language's file in `vocabulary/`.

Each list there is one string, split at "|". A list is looked up in the paper's trade, its region, its language and
English, in that order. Most lists hold the keys for one meaning, and NAME_values holds the values for the keys NAME.
A trade's `fields` and `columns` are written as KEY=KIND, with ";" between tables. In a column, OVER>KEY puts a header
above its own.
"""

import re
import string
import tomllib
from collections import ChainMap
from datetime import date, timedelta
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from faker import Factory

from jaxlink.datasets.synthetic.wording import Wording

_KINDS = {
    "date": "date due_date other_date",
    "code": "number order customer_id code sku card",
    "name": "person cashier signature",
    "digits": "account registry",
    "count": "till",
    "item": "subject",
    "money": "enclosed carried paid due total",
    "issuer": "holder seller",
}
_KIND = {group: kind for kind, groups in _KINDS.items() for group in groups.split()}
_WORDED = ("subject", "terms", "method", "carrier", "status")
"""Keys whose values may be any words."""
_PATTERNS = {
    "code": "%###|%#####|%######|%#######|00####|%##|INV-####|INV/20##/####|20##-####|20##/###|??-#####|?######|%####-#"
    "|???-20##-###|%##-#######-#######|????####-000#|??/##-##/###|%### #### ##|?#?##??#|??########|%#########|???###"
    "|?? ####|%#.###.##|???_#######|PO-####|20######|??-###-??|R20##-#####|0000###|%##-###"
    "|?? %##/##|??? ##/##/20##|%#/20##|? 20## ####|??-20## / ###|%## ### ###|?? ## ######|%|%#|%####### / %|??%##"
    "|???? #### ####|%##### - ##|??/20##/##/####|20##.####|??_%?#?##?#??#?|?-%#-#####-?|%###-####-####-####",
    "digits": "%####|%#######|##-##-##|%### #### ####|0########|%###########|%##|%## ### ### #####"
    "|%## ### ###|%#.##.##.###|0###|%### ####",
    "count": "%|%|%|%#|%#|%##|0%|00%|0%##",
    "decimal": "0.##|%.#|%#.##|0.0##|%##|<0.0%",
    "time": "1%:@#|0%:@#|%:@# PM|%:@# AM|1%:@#:@#|0%:@#:@#",
    "week": "MTWTF--|M-F|Sa-Su|-----S-|Mo|Tu|-TWT---|M-Su|Fr",
    "bic": "????????|????DE##XXX|????US##|????NL2?|????000####",
    "iban": "DE## #### #### #### #### ##|NL##????0#########|FR76 #### #### #### #### #### ###|BE## #### #### ####"
    "|GB## ???? #### #### #### ##|ES######################|NL## ???? 0### #### ##|IT##?######################",
    "card_number": "**** **** **** ####|XXXXXXXXXXXX####|************####|xxxx-####",
}
_MARKS = {"#": string.digits, "%": "123456789", "@": "012345", "?": string.ascii_uppercase}
SEPARATORS = (", ", ", ", " - ", " – ", " · ", " | ")
"""Between the parts of an address that is set in one line."""
_SYLLABLES = re.findall("..", "nolavetrixcomazeluquontasiprdealenorviteburakofistel")
_FAKED = {"name": "{{first_name}} {{last_name}}", "street": "{{street_address}}", "job": "{{job}}"}


class Field(NamedTuple):
    """A key and its value. Without a key it is other text, and without a value a key that is left empty."""

    key: str
    value: str
    strong: bool = False


@cache
def _vocabulary(language: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "vocabulary" / f"{language}.toml").read_text(encoding="utf-8"))


@cache
def _faker(locale: str) -> Any:
    return Factory.create(locale, use_weighting=False)


@cache
def _split(listed: str) -> list[str]:
    return listed.split("|")


class Terms:
    """One paper's words, and its ways of writing dates and amounts."""

    def __init__(self, wording: Wording, trade: str) -> None:
        self.wording, self.chance = wording, wording.chance
        chance, language = wording.chance, _vocabulary(wording.language)
        region = chance.choices(language["regions"], [region.get("share", 1) for region in language["regions"]])[0]
        self.trade: dict[str, Any] = language.get("trades", {}).get(trade, {})
        self.own = ChainMap(self.trade, region, language)
        self.lists = {**_vocabulary("en"), **self.own}
        self.fake = _faker(region["locale"])
        self.fake.seed_instance(chance.getrandbits(32))
        self.today = date(2008, 1, 1) + timedelta(chance.randrange(8000))
        self.dates, self.money_format, self.tax = self.pick("dates"), self.pick("money"), self.pick("tax_names")
        self.separators = chance.choice(_split(region.get("separators", ",.")))
        self.grouped, self.decimals = chance.random() < 0.75, region.get("decimals", 2 * (chance.random() < 0.94))
        self.rate: float = chance.choice(region["rates"])
        self.negative = self.pick("negative_values")
        self.percent_sign = chance.choice(("%", "%", " %" if self.separators[1] == "," else "%"))
        self.bilingual = wording.language != "en" and chance.random() < 0.06
        self.brand = self._brand()
        self.issuer = self._named("shops" if trade == "shop" or chance.random() < 0.08 else "companies", self.brand)

    def names_issuer(self, text: str) -> bool:
        """Whether a text is the issuer's brand, or its name, alone or before an address."""
        first, name = text.partition("\n")[0].casefold(), self.issuer.casefold()
        return first in (name, self.brand.casefold()) or first.startswith(tuple(name + mark for mark in SEPARATORS))

    def has(self, group: str) -> bool:
        """Whether the paper's own language has a list."""
        return group in self.own

    def pick(self, group: str) -> str:
        return self.chance.choice(_split(self.lists[group]))

    def say(self, group: str) -> str:
        """A phrase with its blanks filled."""
        return re.sub(r"\{(\w+)\}", lambda blank: self.value(blank[1]), self.pick(group))

    def key(self, group: str) -> str:
        """A key, which on some papers has its English after it."""
        english = self.chance.choice(_split(_vocabulary("en")[group])[:3]) if self.bilingual else "{"
        return self.say(group) if "{" in english else f"{self.say(group)} / {english}"

    def field(self, group: str) -> Field:
        worded = group in _WORDED and self.chance.random() < 0.3
        return Field(self.key(group), self.value("remark" if worded else _KIND.get(group, group)))

    def listed(self, specification: str) -> list[tuple[str, str]]:
        """The keys and kinds of a trade's fields, or of one of its tables."""
        return [(key, kind) for key, _, kind in (entry.partition("=") for entry in _split(specification))]

    def figure(self, amount: float, decimals: int | None = None) -> str:
        text = f"{amount:{',' * self.grouped}.{self.decimals if decimals is None else decimals}f}"
        return text.translate(str.maketrans(",.", self.separators))

    def money(self, amount: float) -> str:
        text = self.money_format.format(self.figure(abs(amount)))
        return self.negative.format(text) if amount < 0 else text

    def percent(self, rate: float) -> str:
        return f"{rate:g}".replace(".", self.separators[1]) + self.percent_sign

    def date(self, days: int) -> str:
        day = self.today + timedelta(days)
        month = _split(self.lists["months"])[day.month - 1]
        return day.strftime(self.dates).format(d=day.day, m=day.month, month=month, mon=month[:3])

    def pattern(self, pattern: str) -> str:
        return "".join(self.chance.choice(_MARKS[mark]) if mark in _MARKS else mark for mark in pattern)

    def address(self) -> str:
        country = f"\n{self.pick('country')}" if self.chance.random() < 0.3 else ""
        abroad = not self.wording.unspaced and self.chance.random() < 0.2
        return (self.wording.any_address() if abroad else str(self.fake.parse(self.pick("postal")))) + country

    def party(self) -> str:
        """A customer's name and address."""
        kinds = self.chance.choice((["company"], ["company"], ["name"], ["company", "name"], ["name", "company"]))
        lines = [self.value(kind) for kind in kinds]
        if self.has("addressees") and self.chance.random() < (0.5 if kinds[0] == "name" else 0.12):
            lines[0] = self.pick("addressees").format(lines[0])
        if self.has("departments") and self.chance.random() < 0.1:
            lines.append(self.pick("departments"))
        return "\n".join([*lines, self.address(), *self.bare_contacts()])

    def bare_contacts(self) -> list[str]:
        """Last lines of an address that have no key."""
        shares = {"phone": 0.1, "email": 0.18, "web": 0.03}
        return [self.value(kind) for kind, share in shares.items() if self.chance.random() < share]

    def item(self, group: str = "items") -> str:
        """The name of a product or a service. Many are made up, so that the lists are not learned by heart."""
        chance, draw = self.chance, self.chance.random()
        known = self.pick(group) if self.has(group) else self.wording.phrase("items")
        if draw < 0.25:
            return chance.choice((str.capitalize, str.title))(self.wording.words(1, 4))
        if draw < 0.4:
            return f"{self._brand()} {known} {self.value(chance.choice(('code', 'measure', 'count')))}"
        if draw < 0.5 and group == "items":
            more = self.value(chance.choice(("period", "date", "code", "name", "remark", "remark")))
            return chance.choice(("{} - {}", "{} ({})", "{}, {}", "{}: {}", "{1} {0}")).format(known, more)
        return known

    def sentences(self, most: int) -> str:
        if self.has("prose") and self.chance.random() < 0.8:
            return " ".join(dict.fromkeys(self.say("prose") for _ in range(self.chance.randint(1, most))))
        return self.wording.sentences("sentences", most)

    def value(self, kind: str) -> str:
        chance = self.chance
        match kind:
            case "date":
                return self.date(chance.randint(-30, 45))
            case "period":
                return self.date(-chance.randint(5, 60)) + chance.choice((" - ", " - ", " – ", "-")) + self.date(0)
            case "moment":
                return f"{self.value('date')} {self.value('time')}"
            case "money" | "amount":
                return self.money(10 ** chance.uniform(0.5, 4.3))
            case "rate":
                return self.percent(self.rate)
            case "percent":
                return self.percent(chance.choice((2, 5, 10, 12.5, 15, 20, 25, 50)))
            case "tax" | "issuer":
                return str(getattr(self, kind))
            case "currency":
                return self.pick("currency_code")
            case "company":
                return self._named("companies", self._brand())
            case "bank":
                return self.pick("bank_values").format(self._brand())
            case "phone" | "tax_id":
                return self.pattern(self.pick(kind + "s"))
            case "email" | "web":
                return self._online(kind)
            case "address":
                return self.address().replace("\n", chance.choice((", ", "\n")))
            case "place":
                return str(self.fake.parse(self.pick("town")))
            case "country":
                return self.pick(kind)
            case "item":
                return self.item()
            case "remark":
                return chance.choice((str, str.capitalize))(self.wording.words(1, 7))
            case "note":
                return self.sentences(2)
            case "measure":
                return self.wording.value(kind)
        if kind in _PATTERNS:
            return self.pattern(chance.choice(_split(_PATTERNS[kind])))
        return str(self.fake.parse(_FAKED[kind])) if kind in _FAKED else self.pick(kind + "_values")

    def _brand(self) -> str:
        draw = self.chance.random()
        if draw < 0.35:
            made = self._made_up()
            return made.upper()[:4] if draw < 0.06 else made.capitalize()
        return self.wording.words(1, 2).title() if draw < 0.55 else str(self.fake.last_name())

    def _named(self, group: str, brand: str) -> str:
        """A firm's name, in which any word may stand for its trade."""
        draw, word = self.chance.random(), self.wording.words(1, 1).title()
        longer = self.chance.choice((f"{word} {brand}", f"{brand} {word}"))
        return longer if draw < 0.12 else self.pick(group).format(longer if draw < 0.35 else brand)

    def _made_up(self) -> str:
        return "".join(self.chance.choices(_SYLLABLES, k=self.chance.randint(2, 4)))

    def _online(self, kind: str) -> str:
        name = re.sub("[^a-z]", "", self.brand.lower())[:12] or self._made_up()
        ending = self.chance.choice(("com", "com", "net", "co.uk", "io", "de", "fr", "nl", "in"))
        box = self.chance.choice(("info", "billing", "sales", "support", self._made_up())) + "@"
        if kind == "email":
            return f"{box}{name}.{ending}"
        path = f"/{self._made_up()}" if self.chance.random() < 0.2 else ""
        return self.chance.choice(("www.", "www.", "https://", "")) + f"{name}.{ending}{path}"
