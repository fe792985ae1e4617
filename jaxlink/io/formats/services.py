"""What the JSON of OCR services shares: several spellings of each key, wrappers, and polygons of named points."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any

from pydantic import AliasChoices, AliasGenerator, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel, to_pascal, to_snake

from jaxlink.io.formats.schema import Number, Record, Shape


@cache
def spellings(*names: str) -> tuple[str, ...]:
    """As REST, Python's libraries and .NET's write some keys."""
    return tuple(dict.fromkeys(spell(name) for name in names for spell in (to_camel, str, to_pascal)))


def named(*names: str, default: Any = ...) -> Any:
    """A field that versions of a service name differently."""
    return Field(default, validation_alias=AliasChoices(*spellings(*names)))


def _aliases(name: str) -> AliasChoices:
    """Messages name the first, which is the service's own. AWS's are in PascalCase, as are the fields for them."""
    spelled = spellings(to_snake(name))
    return AliasChoices(*(spelled[::-1] if name[0].isupper() else spelled))


class Message(Record):
    """Its keys may have any of the `spellings`, and null means the same as a key that is left out."""

    model_config = ConfigDict(alias_generator=AliasGenerator(validation_alias=_aliases))

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            return {key: value for key, value in data.items() if value is not None}
        return data


class Point(Message):
    """Google leaves out what is zero."""

    x: Number = 0.0
    y: Number = 0.0


def _unnamed(value: Any) -> Any:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [[point.x, point.y] for point in map(Point.model_validate, value)]
    return value


Outline = Annotated[Shape, BeforeValidator(_unnamed)]
"""A polygon as a list of numbers or of points."""


class Failure(Message):
    code: str = ""
    message: str = ""

    def __str__(self) -> str:
        return self.message or self.code

    def __bool__(self) -> bool:
        """Google's libraries may write an error with the code 0 where there is none."""
        return bool(self.message) or self.code not in ("", "0")


def member(data: Any, *names: str) -> Any:
    """The value under any spelling of the names, if `data` is an object that has one."""
    if not isinstance(data, dict):
        return None
    return next((data[key] for key in spellings(*names) if data.get(key) is not None), None)


def has(data: Any, *names: str) -> bool:
    return member(data, *names) is not None


def unwrapped(records: list[Any], *wrappers: str) -> Iterator[Any]:
    """The results in a file, in their order, taken out of any lists and of the objects that have one of these keys."""
    waiting = [iter(records)]
    while waiting:
        for item in waiting[-1]:
            inner = item if isinstance(item, list) else member(item, *wrappers)
            if isinstance(inner, dict) or (isinstance(inner, list) and inner):
                waiting.append(iter(inner if isinstance(inner, list) else [inner]))
                break
            yield item
        else:
            waiting.pop()


def first(records: list[Any], *wrappers: str) -> Any:
    """The result by which a file is recognised. That of a blank page may be empty."""
    return next(filter(None, unwrapped(records, *wrappers)), None)


def first_page(result: Any) -> Any:
    pages = member(result, "pages")
    return pages[0] if isinstance(pages, list) and pages else None
