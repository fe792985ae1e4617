"""The polygons that both services give, in the page's unit or as shares of its sides."""

from jaxlink.errors import JaxlinkError
from jaxlink.io.formats.schema import Polygon
from jaxlink.io.formats.services import Message, Point


class BoundingPoly(Message):
    vertices: list[Point] = []
    normalized_vertices: list[Point] = []

    def outline(self, size: tuple[float, float] | None) -> Polygon:
        """Empty where there is no point. The shares come first, since the other kind is rounded."""
        if self.normalized_vertices and size:
            return [(round(p.x * size[0], 3), round(p.y * size[1], 3)) for p in self.normalized_vertices]
        if self.normalized_vertices and not self.vertices:
            raise JaxlinkError("a page has normalizedVertices, but no width and height")
        return [(point.x, point.y) for point in self.vertices]
