"""What the networks should say of each node. It travels beside a page, never in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Int

from jaxlink.document.form import Form
from jaxlink.graph import packing
from jaxlink.graph.nodes import LABEL_INDEX, UNKNOWN
from jaxlink.models.logits import CELL, COLUMN_HEADER, ISSUER, ROLES


class Targets(NamedTuple):
    parents: Int[np.ndarray, "nodes most_parents"]
    """Filled up with -1."""
    labels: Int[np.ndarray, "nodes"]
    known: Int[np.ndarray, "nodes"]
    """1 where the parents are known, be there none."""
    roles: Int[np.ndarray, "nodes roles"]
    """1 or 0 for each of `ROLES`, or -1 where that is not known."""
    places: Int[np.ndarray, "nodes 5"]
    """A cell's table, its first row and column, and the row and column after its last. Other nodes have -1."""

    @classmethod
    def of(cls, links: Sequence[tuple[int, int]], labels: Sequence[str | None]) -> "Targets":
        """From each link's parent and child, for nodes whose roles are not known."""
        parents: list[list[int]] = [[] for _ in labels]
        for parent, child in dict.fromkeys(links):
            if parent != child:
                parents[child].append(parent)
        most, count = max([1, *map(len, parents)]), len(labels)
        table = np.array([row + [-1] * (most - len(row)) for row in parents], np.int32).reshape(-1, most)
        indices = np.array([LABEL_INDEX.get(label, UNKNOWN) for label in labels], np.int32)
        return cls(table, indices, np.ones(count, np.int32), *(np.full((count, n), -1, np.int8) for n in (ROLES, 5)))

    def take(self, rows: Bool[np.ndarray, "nodes"] | Int[np.ndarray, "taken"]) -> "Targets":
        """These nodes, and the links among them."""
        taken, numbers = Targets._make(part[rows] for part in self), np.full(len(self.labels) + 1, -1, np.int32)
        numbers[:-1][rows] = np.arange(len(taken.labels))
        return taken._replace(parents=numbers[taken.parents])

    def placed(self, start: int, most_parents: int) -> "Targets":
        """For a page whose nodes follow `start` others."""
        parents, places = np.full((len(self.parents), most_parents), -1, np.int32), self.places.astype(np.int32)
        parents[:, : self.parents.shape[1]] = np.where(self.parents < 0, -1, self.parents + start)
        places[places[:, 0] >= 0, 0] += start
        return self._replace(parents=parents, places=places)


def of_entities(form: Form) -> Targets:
    """With a row for each entity, in the form's order."""
    index = {entity.id: place for place, entity in enumerate(form.entities)}
    links = [(index[link.parent], index[link.child]) for link in form.links]
    targets = Targets.of(links, [entity.label for entity in form.entities])
    targets.known[[index[entity.id] for entity in form.undecided()]] = 0
    if form.tables is None:
        return targets
    roles, places = np.zeros_like(targets.roles), targets.places.astype(np.int32)
    roles[:, ISSUER] = [entity.issuer > 0.5 for entity in form.entities]
    for number, table in enumerate(form.tables):
        for cell in table.cells:
            roles[index[cell.entity], [CELL, COLUMN_HEADER]] = True, cell.row < table.header_rows
            places[index[cell.entity]] = number, cell.row, cell.column, cell.row + cell.rows, cell.column + cell.columns
    return targets._replace(roles=roles, places=places)


def padded(pages: Sequence[Targets], size: int) -> Targets:
    """The targets of a pack, from those of its pages as `placed`."""
    fills = (-1, UNKNOWN, 0, -1, -1)
    return Targets._make(packing.padded(parts, size, fill) for *parts, fill in zip(*pages, fills, strict=True))
