"""The text of generated forms: keys from `phrases.toml`, and values that suit them."""

import random
import string
import tomllib
from datetime import date, timedelta
from functools import cache
from importlib.resources import files
from typing import Any

from faker import Faker

_FAKED = {
    "name": "name", "first": "first_name", "last": "last_name", "company": "company", "street": "street_address",
    "city": "city", "country": "country", "postcode": "postcode", "iban": "iban", "phone": "phone_number",
    "email": "email", "url": "url", "job": "job", "address": "address",
}  # fmt: skip
_DATES = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%m/%d/%Y")
_MONEY = ("${}", "$ {}", "{}", "{}", "{}", "{} €", "£{}", "{} USD", "EUR {}", "-{}", "¥{}")
_CODES = ("####", "######", "?-####", "??-#####", "###-##-####", "???-####-###", "##/###", "00#", "??######?", "#" * 11)
_WORDS = "OK|NA|N/A|None|Paid|Open|Net 30|Night|Day|USD|Monthly|Weekly|A|B|F|M|Steel|Blue|Sales|Finance|Good|pcs|FOB|-"
_UNITS = ("mm", "kg", "g", "m", "°C", "bar", "Nm", "V", "L", "lbs", '"', "in")


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "phrases.toml").read_text(encoding="utf-8"))


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, use_weighting=False)


class Wording:
    """One page's language and habits."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.language = chance.choices(list(_phrases()), [12 if name == "en" else 1 for name in _phrases()])[0]
        self.unspaced = self.language in ("zh", "ja")
        self.phrases = _phrases()[self.language]
        self.fake = _faker(self.phrases["locale"])
        self.fake.seed_instance(chance.getrandbits(32))
        self.dates = chance.choice(("%Y年%m月%d日", "%Y/%m/%d") if self.unspaced else _DATES)
        self.money = chance.choice(_MONEY)
        self.case = chance.choice((str, str, str, str.upper, str.capitalize))
        self.colon = "：" if self.unspaced else " :" if self.language == "fr" or chance.random() < 0.05 else ":"
        self.keys = [(key, kind) for kind, keys in self.phrases["keys"].items() for key in keys.split("|")]

    def phrase(self, group: str) -> str:
        return self.chance.choice(self.phrases[group].split("|"))

    def words(self, least: int, most: int) -> str:
        return ("" if self.unspaced else " ").join(self.fake.words(self.chance.randint(least, most)))

    def sentences(self, most: int) -> str:
        return " ".join(self.fake.sentence(self.chance.randint(4, 14)) for _ in range(self.chance.randint(1, most)))

    def key(self, *kinds: str, short: bool = False) -> tuple[str, str]:
        """A key and its kind of value. Some keys are made up, so that the lists are not learned by heart."""
        wanted = [entry for entry in self.keys if entry[1] in kinds]
        key, kind = self.chance.choice(wanted or [e for e in self.keys if not (short and e[1] in ("address", "text"))])
        if self.chance.random() < 0.25:
            made_up = self.words(1, 2).capitalize()
            key = made_up if self.chance.random() < 0.5 else made_up + ("" if self.unspaced else " ") + key.lower()
        return self.case(key), kind

    def value(self, kind: str) -> str:
        chance = self.chance
        match kind:
            case "date":
                return (date(1950, 1, 1) + timedelta(chance.randrange(29000))).strftime(self.dates)
            case "period":
                return self.value("date") + chance.choice((" - ", " to ")) + self.value("date")
            case "time":
                return f"{chance.randrange(24):02}:{chance.randrange(60):02}" + chance.choice(("", "", " AM", ":00"))
            case "code":
                return self.fake.bothify(chance.choice(_CODES), string.ascii_uppercase)
            case "money":
                amount = f"{10 ** chance.uniform(0, 5):,.{chance.choice((2, 2, 2, 0))}f}"
                continental = self.language in ("de", "fr", "es", "it", "pt")
                return self.money.format(amount.translate(str.maketrans(",.", ".,")) if continental else amount)
            case "number":
                return str(int(10 ** chance.uniform(0, 3)))
            case "percent":
                return f"{chance.uniform(0, 30):.{chance.randint(0, 2)}f}%"
            case "measure":
                size = chance.choice(
                    (f"{10 ** chance.uniform(0, 3):.{chance.randint(0, 2)}f}",) * 4 + ("1/2", "2 x 40")
                )
                return size + chance.choice(("", " ")) + chance.choice(_UNITS)
            case "word":
                return chance.choice((chance.choice(_WORDS.split("|")), self.words(1, 2).capitalize()))
            case "item":
                return chance.choice((self.phrase("items"), self.words(1, 5).capitalize()))
            case "text":
                return self.sentences(2)
            case "city" if self.language == "it":
                # Faker keeps Italian cities in the order of a set, which differs from one process to the next.
                return str(self.fake.administrative_unit())
            case "address" if chance.random() < 0.5:
                return f"{self.value(chance.choice(('name', 'company')))}\n{self.fake.address()}"
        return str(getattr(self.fake, _FAKED[kind])())
