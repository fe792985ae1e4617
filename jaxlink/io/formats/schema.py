"""What the JSON formats share: numbers, boxes, ids and links."""

import base64
import json
import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, starmap
from typing import Annotated, Any

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    WrapValidator,
)
from pydantic_core import PydanticUseDefault

from jaxlink.document import geometry
from jaxlink.document.form import Box, Entity, Id, Link, free_ids
from jaxlink.document.tokens import character_width
from jaxlink.errors import JaxlinkError, printable

_LARGEST = 10**12
_EMS_OF_A_LINE = 1.5
"""Text of this width is wider than it is high."""

Number = Annotated[float, Field(allow_inf_nan=False, ge=-_LARGEST, le=_LARGEST)]
"""Far beyond a page in any unit, and far below what overflows in sums and areas."""
Count = Annotated[int, Field(ge=0, le=_LARGEST)]
Polygon = list[tuple[Number, Number]]


def _points(value: Any) -> Any:
    """A list of coordinates as a list of points: four numbers are two corners, and eight a quadrilateral."""
    if isinstance(value, list) and len(value) % 2 == 0 and not any(isinstance(item, list) for item in value):
        return list(zip(value[::2], value[1::2], strict=True))
    return value


def _enough(points: Polygon) -> Polygon:
    if len(points) < 2:
        raise ValueError("a box needs four numbers or a list of points")
    return points


def _text(value: Any) -> Any:
    if type(value) is str:
        return value
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("Input should be text")
    return "" if value is None else value


Shape = Annotated[Polygon, BeforeValidator(_points), AfterValidator(_enough)]
Text = Annotated[str, BeforeValidator(_text)]
Corners = tuple[Number, Number, Number, Number]
_SHAPE = TypeAdapter[Polygon](Shape, config=ConfigDict(defer_build=True))


def _corners(value: Any) -> Any:
    if type(value) is list and len(value) == 4 and type(value[0]) is not list:
        return value
    return box(_SHAPE.validate_python(value))


Hull = Annotated[Corners, BeforeValidator(_corners)]
"""A `Shape` of which only the box counts. Most are given as one, and are read several times faster."""


def _or_default(value: Any, validate: Callable[[Any], Any]) -> Any:
    try:
        return validate(value)
    except ValidationError as error:
        raise PydanticUseDefault from error


HINT = WrapValidator(_or_default)
"""Marks a field that a page can do without, such as a type size. One that makes no sense counts as not given."""


class Record(BaseModel):
    """Other tools add keys of their own, and those are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


def box(shape: Polygon) -> Box:
    return geometry.polygon_box(shape)


def size(width: float | None, height: float | None) -> tuple[float, float] | None:
    return (width, height) if width and height and min(width, height) > 0 else None


def embedded(address: str) -> bytes | None:
    """The image in a data URL. No other address is followed."""
    return decoded(address.partition(",")[2]) if address.startswith("data:image") else None


def decoded(image: str) -> bytes | None:
    try:
        return base64.b64decode(image) or None
    except ValueError as error:
        raise JaxlinkError("its image is damaged") from error


def _long_side(shape: Polygon) -> tuple[float, float] | None:
    """Of a quadrilateral that has one, pointing right or down."""
    sides = [(end[0] - start[0], end[1] - start[1]) for start, end in pairwise([*shape, shape[0]])]
    lengths = [math.hypot(*side) for side in sides]
    if len(shape) != 4 or max(lengths) <= 2 * min(lengths):
        return None
    across, down = sides[lengths.index(max(lengths))]
    return (across, down) if max(across, down, key=abs) > 0 else (-across, -down)


def angle(texts: Iterable[str], shapes: Iterable[Polygon]) -> float:
    """How far a page is turned, from its polygons. They may start at any corner, so only the long side tells.

    That side of a single character or a short word may be its height. Text that runs up or down cannot be told apart,
    and is taken to run down.
    """
    ems = np.array([sum(map(character_width, text.strip())) for text in texts])
    sides = np.array([_long_side(shape) or (0, 0) for shape in shapes], float).reshape(-1, 2)
    telling = (ems >= _EMS_OF_A_LINE) | (ems == 0)  # A region that was only drawn has no text to judge by.
    tall = np.abs(sides[:, 1]) > np.abs(sides[:, 0])
    # An upright page may have a few labels that run down its side.
    if ems[telling & tall].sum() < ems.sum() / 3:
        telling &= ~tall
    return geometry.text_angle(sides[telling])


def links(ends: Iterable[tuple[Id, Id]], entities: Sequence[Entity]) -> tuple[Link, ...]:
    """Each link once. `3` and `"3"` are the same id."""
    ids = {str(entity.id): entity.id for entity in entities}
    named = [(ids.get(str(parent), parent), ids.get(str(child), child)) for parent, child in dict.fromkeys(ends)]
    return tuple(starmap(Link, dict.fromkeys(named)))


def fill_ids(ids: Sequence[Id | None]) -> list[Id]:
    """Number the rows that have no id, with numbers that no other row has."""
    free = free_ids(ids)
    return [next(free) if id is None else id for id in ids]


def numbers(values: Iterable[float]) -> list[float]:
    """Coordinates for writing: whole numbers stay whole, and the rest lose their rounding noise."""
    return list(map(_number, values))


@lru_cache(2**12)
def _number(value: float) -> float:
    """A page's words, entities and pairs share most of their coordinates."""
    return float(f"{value:.10g}") if value % 1 else int(value)


def json_line(data: Any) -> str:
    line = json.dumps(data, ensure_ascii=False, check_circular=False)
    # Of ASCII's control characters, JSON leaves only DEL as it is.
    return (line if line.isascii() and "\x7f" not in line else printable(line)) + "\n"
