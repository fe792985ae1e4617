"""A schema: which fields and tables a user wants, and the keys under which they are printed."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import babel
import pydantic
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from jaxlink.errors import JaxlinkError, blaming
from jaxlink.inference.fields import patterns

Type = Literal["text", "amount", "number", "date", "tick", "currency"]

_BUILT_IN = Path(__file__).parent / "schemas"
_MOST_BYTES = 2**20
_OWN_COLUMNS = ("source", "review")
_SLIPS = {
    "[“”„‘’«]": "use straight quotes",
    "[\u00a0\u202f\u3000]": "use ordinary spaces",
    r'"[^"]*\\': "put a text with a backslash in single quotes",
    r"= *(?:True|False|TRUE|FALSE|yes|no)\b": "write true or false",
}


def _printed(key: str) -> str:
    if not any(character.isalnum() or character in "#%№" for character in key):
        raise ValueError("a key needs a letter or a digit")
    return key


def _ranks(keys: Any) -> Any:
    return [[key] if not isinstance(key, list) else key for key in keys] if isinstance(keys, list) else keys


def _name(name: str) -> str:
    if not name.strip() or not name.isprintable() or "." in name:
        raise ValueError("a name needs printable characters, and no full stop")
    return name


def _locale(name: str) -> str:
    try:
        return str(babel.Locale.parse(name.replace("-", "_")))
    except (ValueError, babel.UnknownLocaleError) as error:
        raise ValueError("not a locale such as en_US or de") from error


Key = Annotated[str, AfterValidator(_printed)]
Name = Annotated[str, AfterValidator(_name)]
Equals = Annotated[list[Key], pydantic.Field(min_length=1)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class Column(_Section):
    keys: Annotated[list[Equals], BeforeValidator(_ranks), pydantic.Field(min_length=1)]
    """The best first. The keys of an inner list are equally good."""
    type: Type = "text"
    required: bool = False
    contains: list[Key] = []
    """As a last resort, any key that has these words."""
    pattern: Annotated[str, AfterValidator(patterns.checked)] | None = None
    """The value is the part of the text that this matches, or that its first group does."""
    unkeyed: bool = False
    """Whether it is known by its type where it has no key."""


class Field(Column):
    issuer: bool = False
    """Whether it names who issued the document."""
    name: bool = False
    """Whether it is a name, so that an address under it is left out."""
    after: str | None = None
    """A date field that this one cannot be earlier than."""
    min_score: Annotated[float, pydantic.Field(ge=0, le=1)] | None = None


class Sum(_Section):
    """Which fields must add up."""

    total: str
    subtotal: str | None = None
    tax: str | None = None
    items: str | None = None
    """A table's column, as `items.amount`."""
    adjustments: list[Key] = []
    """Words in the keys of what else may be added or taken off, such as freight."""
    payments: list[Key] = []
    """Words in the keys of what has been paid and of what is left to pay, either of which may be part of the total."""


class Schema(_Section):
    fields: dict[Name, Field] = {}
    tables: dict[Name, dict[Name, Column]] = {}
    locale: Annotated[str, AfterValidator(_locale)] | None = None
    ignore: list[Key] = []
    """Keys that look like a field's and are not."""
    fillers: list[Key] = []
    """Words that make no difference to a key."""
    sum: Sum | None = None

    @classmethod
    def load(cls, schema: str | os.PathLike[str], locale: str | None = None) -> Self:
        """A built-in schema by its name, or a TOML file. `locale` replaces the schema's own."""
        path = _BUILT_IN / f"{schema}.toml" if schema in built_in() else Path(schema)
        if not os.path.lexists(path):
            raise JaxlinkError(f"{schema}: is neither a file nor a built-in schema ({', '.join(built_in())})")
        with blaming(schema), path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        return cls.parse(content, locale, str(schema))

    @classmethod
    def parse(cls, content: bytes, locale: str | None = None, name: str = "the schema") -> Self:
        """The content of a schema's file, which errors call `name`."""
        with blaming(name):
            return cls.model_validate(_settings(content) | ({"locale": locale} if locale else {}))

    @pydantic.model_validator(mode="after")
    def _check(self) -> Self:
        if not self.fields and not self.tables:
            raise ValueError("a schema needs a [fields.NAME] or a [tables.NAME.COLUMN]")
        columns = {f"{table}.{name}": column for table, own in self.tables.items() for name, column in own.items()}
        faults = [f"tables.{name}: has no columns" for name, own in self.tables.items() if not own]
        faults += [f"fields.{name}: every record has this name already" for name in _OWN_COLUMNS if name in self.fields]
        for name, field in self.fields.items():
            if field.unkeyed and field.type not in ("date", "currency"):
                faults.append(f"fields.{name}.unkeyed: only a date or a currency is known without a key")
            earlier = self.fields.get(field.after or "")
            if field.after and not (earlier and earlier.type == field.type == "date"):
                faults.append(f"fields.{name}.after: both this field and {field.after!r} must be date fields")
        for name, column in columns.items():
            if column.unkeyed and column.type not in ("text", "amount", "number"):
                faults.append(f"tables.{name}.unkeyed: only a text, an amount or a number is known without a header")
        lists = {"adjustments", "payments"}
        for role, name in self.sum.model_dump(exclude=lists, exclude_none=True).items() if self.sum else ():
            part = columns.get(name) if role == "items" else self.fields.get(name)
            if part is None or part.type not in ("amount", "number"):
                faults.append(f"sum.{role}: {name!r} is not an amount or a number of this schema")
        if faults:
            raise ValueError(faults[0])
        return self


def built_in() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def _settings(content: bytes) -> dict[str, Any]:
    if len(content) > _MOST_BYTES:
        raise JaxlinkError(f"is over the limit of {_MOST_BYTES >> 20} MB for a schema")
    text = re.sub("\r\n?", "\n", content.decode("utf-8-sig"))
    try:
        settings = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise JaxlinkError(f"broken TOML: {error}{_line_of(str(error), text)}") from error
    base = settings.pop("extends", None)
    if base is None:
        return settings
    if base not in built_in():
        raise JaxlinkError(f"extends: must be a built-in schema ({', '.join(built_in())}), found {base!r:.60}")
    return _merged(_settings((_BUILT_IN / f"{base}.toml").read_bytes()), settings)


def _line_of(error: str, text: str) -> str:
    """The line that TOML's message points at, which names the key, and how to mend the usual slips in it."""
    if not (place := re.search(r"at line (\d+)", error)):
        return ""
    line = text.split("\n")[int(place[1]) - 1].strip()
    advice = next((f"; {advice}" for slip, advice in _SLIPS.items() if re.search(slip, line)), "")
    return f" in `{line:.60}`{advice}"


def _merged(base: Any, own: Any) -> Any:
    """The user's settings win, and their keys come before the built-in ones."""
    if isinstance(base, dict) and isinstance(own, dict):
        return base | {name: _merged(base.get(name), value) for name, value in own.items()}
    return own + base if isinstance(base, list) and isinstance(own, list) else own
