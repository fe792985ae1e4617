"""The text of generated forms: keys from a language's file in `phrases/`, and values that suit them.

In those files each list is one string, split at "|". Under `keys`, a list's name is the kind of value. `compound` makes
a key from a topic and a plain key, and `lorem` marks a language for which Faker has only Latin words. The
first two `options` are yes and no, and each of the `blanks` is a sentence with kinds of value in braces.
"""

import random
import re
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
_DATES = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%m/%d/%Y", "%m/%d")
_MONEY = ("${}", "$ {}", "{}", "{}", "{}", "{} €", "£{}", "{} USD", "EUR {}", "-{}", "¥{}")
_CODES = ("####", "######", "?-####", "??-#####", "###-##-####", "???-####-###", "##/###", "00#", "??######?", "#" * 11)
_STREETS = (
    "% {} Street",
    "%# {} Road",
    "%## {} Ave",
    "{} %#",
    "{} %",
    "%, {}",
    "Unit %, {} Park",
    "{} House\n%# Mill Lane",
)
_TOWNS = ("{0} {1}", "{0} {1}", "{0}, {1}", "{1} {0}", "{0}\n{1}", "{0}")
_POSTCODES = ("#####", "####", "??%# #??", "??% #??", "?#? #?#", "#### ??", "##-###", "?? #####", "?-####")
_PARTS = ("I", "II", "III", "IV", "V", "1", "2", "3", "4", "7", "A", "B", "C")
_UNITS = ("mm", "kg", "g", "m", "°C", "bar", "Nm", "V", "L", "lbs", '"', "in")


@cache
def languages() -> dict[str, dict[str, Any]]:
    found = sorted((files(__package__) / "phrases").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8")) for file in found}


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, use_weighting=False)


@cache
def _keys(language: str, kinds: tuple[str, ...], short: bool) -> list[tuple[str, str]]:
    keys = [(key, kind) for kind, listed in languages()[language]["keys"].items() for key in listed.split("|")]
    wanted = [entry for entry in keys if entry[1] in kinds]
    return wanted or [entry for entry in keys if not (short and entry[1] in ("address", "text"))]


@cache
def _phrases(language: str, group: str) -> list[str]:
    return str(languages()[language][group]).split("|")


@cache
def _running_words(language: str) -> list[str]:
    """The words of a language's own sentences, in which the small ones are as common as in real prose."""
    phrases = languages()[language]
    return re.findall(r"[^\s|.?。]+", "|".join(phrases[name] for name in ("sentences", "remarks", "items")))


@cache
def _vocabulary(language: str) -> list[str]:
    phrases = languages()[language]
    return _running_words(language) if phrases.get("lorem") else list(_faker(phrases["locale"]).get_words_list())


class Wording:
    """One page's language and habits."""

    def __init__(self, chance: random.Random, document: str) -> None:
        self.chance, self.document = chance, document
        self.language = chance.choices(list(languages()), [phrases["share"] for phrases in languages().values()])[0]
        self.unspaced = self.language in ("zh", "ja")
        self.space = "" if self.unspaced else " "
        self.phrases = languages()[self.language]
        self.fake = _faker(self.phrases["locale"])
        self.fake.seed_instance(chance.getrandbits(32))
        self.dates = chance.choice(
            ("%Y年%m月%d日", "%Y年%m月%d日", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m") if self.unspaced else _DATES
        )
        self.money = chance.choice(_MONEY)
        self.case = chance.choice((str, str, str, str.upper, str.upper, str.capitalize))
        self.value_case = chance.choice((str, str, str, str, str.upper))
        spaced = self.language == "fr" or chance.random() < 0.05
        self.colon = chance.choice("：：:") if self.unspaced else " :" if spaced else ":"
        self.required = chance.choice(("*{}", "{}*", "{} *")) if chance.random() < 0.08 else "{}"
        """How a key that must be filled in is marked."""
        self.bilingual = self.language != "en" and chance.random() < 0.1
        """Whether its keys are repeated in English."""
        self.numbers = chance.choice(("{number}. ", "{number}. ", "{number}) ", "({letter}) ", "{letter}. "))

    def phrase(self, group: str) -> str:
        return self.chance.choice(_phrases(self.language, group))

    def title(self) -> str:
        return self.chance.choice(self.phrases["titles"][self.document].split("|"))

    def heading(self) -> str:
        return self.key("text", "item", "word")[0] if self.chance.random() < 0.2 else self.case(self.phrase("sections"))

    def stub(self) -> str:
        """The name of a table's row."""
        return self.key(short=True)[0] if self.chance.random() < 0.4 else self.phrase("items")

    def hint(self) -> str:
        """Small print beside a field."""
        return self.chance.choice((self.phrase("instructions").lstrip(". "), f"({self.phrase('sentences')})"))

    def numbering(self, number: int) -> str:
        return self.numbers.format(number=number, letter=string.ascii_lowercase[(number - 1) % 26])

    def words(self, least: int, most: int) -> str:
        return self.space.join(self.chance.choices(_vocabulary(self.language), k=self.chance.randint(least, most)))

    def sentences(self, group: str, most: int) -> str:
        """Some are random words, so that the lists are not learned by heart."""
        count = self.chance.randint(1, most)
        return self.space.join(
            self.phrase(group) if self.chance.random() < 0.5 else self.clause() for _ in range(count)
        )

    def clause(self, end: str = "") -> str:
        """A sentence of random words, which may hold a figure, a date or a name as real prose does."""
        chance = self.chance
        if self.unspaced:
            words = [self.words(1, 2) + chance.choice(("", "", "，", "、")) for _ in range(chance.randint(2, 6))]
        else:
            lists = (_vocabulary(self.language), _running_words(self.language))
            words = [chance.choice(chance.choice(lists)).lower() for _ in range(chance.randint(4, 14))]
        if chance.random() < 0.3:
            kind = chance.choice(("number", "number", "percent", "money", "date", "code", "last"))
            words.insert(chance.randint(1, len(words)), self.value(kind))
        text = self.space.join(words).rstrip(",:，、")
        return text[0].upper() + text[1:] + (end or ("。" if self.unspaced else "."))

    def yes_and_no(self) -> list[str]:
        return [self.case(word) for word in _phrases(self.language, "options")[:2]]

    def option(self) -> str:
        draw = self.chance.random()
        return self.phrase("options" if draw < 0.55 else "terms") if draw < 0.7 else self.words(1, 4).capitalize()

    def question(self) -> str:
        return self.phrase("questions") if self.chance.random() < 0.5 else self.clause("？" if self.unspaced else "?")

    def part(self) -> str:
        """What numbers a section, such as "Part II"."""
        return self.case(self.phrase("parts")).format(self.chance.choice(_PARTS))

    def spread(self, key: str, length: int) -> str:
        """A short Chinese or Japanese key, spaced out to about so many characters."""
        if not self.unspaced or not 1 < len(key) < length or any(map(str.isascii, key)):
            return key
        return ("\u3000" * ((length - len(key)) // (len(key) - 1)) or " ").join(key)

    def figure(self) -> str:
        """An amount without its currency, as it is written after a printed sign."""
        amount = f"{10 ** self.chance.uniform(0, 5):,.{self.chance.choice((2, 2, 2, 0))}f}"
        continental = self.language in ("de", "fr", "es", "it", "pt")
        return amount.translate(str.maketrans(",.", ".,")) if continental else amount

    def unit(self) -> str:
        return self.chance.choice(
            ("元", "人", "年", "日", "%", "kg") if self.unspaced else (*_UNITS, "%", "%", "€", ".00")
        )

    def key(self, *kinds: str, short: bool = False) -> tuple[str, str]:
        """A key and its kind of value."""
        (key, kind), draw = self.chance.choice(_keys(self.language, kinds, short)), self.chance.random()
        if draw < 0.22:
            key = self.phrases["compound"].format(topic=self.phrase("topics"), key=key)
        elif draw < 0.34:
            key = self.words(1, 2).capitalize() + (self.space + key.lower() if draw < 0.28 else "")
        elif draw < 0.38 and not short:
            key = f"{key}{self.space}{self.phrase('instructions')}".replace(" .", ".")
        if self.bilingual and draw >= 0.38:
            key += self.chance.choice((self.space, " ", " / ")) + self.chance.choice(_keys("en", (kind,), short))[0]
        return self.case(self.required.format(key) if self.chance.random() < 0.5 else key), kind

    def any_address(self) -> str:
        """Of two to four lines, in the order and with the postcode of any country."""
        chance = self.chance
        street = chance.choice(_STREETS).format(chance.choice((self.value("last"), self.words(1, 2).title())))
        town = chance.choice(_TOWNS).format(self.value("city"), chance.choice(_POSTCODES))
        return str(self.fake.bothify(f"{street}\n{town}", string.ascii_uppercase))

    def value(self, kind: str) -> str:
        chance = self.chance
        match kind:
            case "date" | "day":
                day = date(1950, 1, 1) + timedelta(chance.randrange(29000))
                return day.strftime(self.dates if kind == "date" else "%d/%m/%y")
            case "period":
                return self.value("date") + chance.choice((" - ", " to ")) + self.value("date")
            case "page":
                return chance.choice(("{}", "- {} -", "{} / 4", "Page {}", "Page {} of 4", "P.0{}")).format(
                    chance.randint(1, 4)
                )
            case "name" if not self.unspaced and chance.random() < 0.3:
                return " ".join(
                    [*(self.value("first")[0] + "." for _ in range(chance.randint(1, 2))), self.value("last")]
                )
            case "form":
                name = self.fake.bothify(chance.choice(("?-###", "####", "??-##", "####-??")), string.ascii_uppercase)
                return chance.choice(("Form {0}", "Form {0} (Rev. {1})", "{0} ({1})", "Form {0} Edition {1}")).format(
                    name, f"{chance.randint(1, 12):02}/{chance.randint(1995, 2026)}"
                )
            case "time":
                return f"{chance.randrange(24):02}:{chance.randrange(60):02}" + chance.choice(("", "", " AM", ":00"))
            case "code":
                return self.fake.bothify(chance.choice(_CODES), string.ascii_uppercase)
            case "money":
                return self.money.format(self.figure())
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
                return chance.choice((self.phrase("terms"), self.phrase("terms"), self.words(1, 2).capitalize()))
            case "item":
                return chance.choice((self.phrase("items"), self.words(1, 5).capitalize(), self.words(1, 3).title()))
            case "text":
                return self.sentences("remarks", chance.choice((1, 2, 4)))
            case "city" if self.language == "it":
                # Faker keeps Italian cities in the order of a set, which differs from one process to the next.
                return str(self.fake.administrative_unit())
            case "address" if not self.unspaced and chance.random() < 0.55:
                return self.any_address()
            case "address" if chance.random() < 0.5:
                return f"{self.value(chance.choice(('name', 'company')))}\n{self.fake.address()}"
        return str(getattr(self.fake, _FAKED[kind])())
