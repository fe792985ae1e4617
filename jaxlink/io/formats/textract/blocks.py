"""The parts of Textract's responses that jaxlink reads, under AWS's names."""

from typing import Annotated

import numpy as np
from jaxtyping import Float
from pydantic import Field, model_validator

from jaxlink.errors import JaxlinkError
from jaxlink.io.confidence import Percentage
from jaxlink.io.formats.schema import Count, Number, Text
from jaxlink.io.formats.services import Message, named


class _Point(Message):
    X: Number
    Y: Number


class _Bounds(Message):
    Left: Number
    Top: Number
    Width: Number
    Height: Number


class _Geometry(Message):
    BoundingBox: _Bounds
    Polygon: list[_Point] | None = None


class _Relationship(Message):
    Type: str
    Ids: list[str]


class Block(Message):
    BlockType: Annotated[str, Field(pattern="^[A-Z0-9_]+$")]
    """AWS keeps adding kinds, so any that is spelt like its own is taken. Those that are not known are passed over."""
    Id: str
    Page: Count | None = None
    text: Text = named("text", default="")
    Confidence: Percentage = None
    SelectionStatus: str | None = None
    EntityTypes: list[str] | None = None
    Geometry: _Geometry | None = None
    Relationships: list[_Relationship] | None = None

    def related(self, *kinds: str) -> list[str]:
        return [
            id for relationship in self.Relationships or () if relationship.Type in kinds for id in relationship.Ids
        ]

    def corners(self) -> Float[np.ndarray, "4 2"]:
        """Clockwise from the text's own top left, however the page is turned."""
        if self.Geometry is None:
            raise JaxlinkError(f"block {self.Id} has no Geometry")
        if self.Geometry.Polygon and len(self.Geometry.Polygon) == 4:
            return np.array([(point.X, point.Y) for point in self.Geometry.Polygon])
        box = self.Geometry.BoundingBox
        return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (box.Width, box.Height) + (box.Left, box.Top)


class _Metadata(Message):
    Pages: Count | None = None


class _Warning(Message):
    ErrorCode: str | None = None
    Pages: list[Count] | None = None


class Response(Message):
    Blocks: list[Block] | None = None
    DocumentMetadata: _Metadata | None = None
    JobStatus: str | None = None
    StatusMessage: str | None = None
    NextToken: str | None = None
    Warnings: list[_Warning] | None = None

    @model_validator(mode="after")
    def _is_a_response(self) -> "Response":
        if self.Blocks is None and self.JobStatus in (None, "SUCCEEDED"):
            raise ValueError("a Textract response has no Blocks")
        return self
