"""Small inputs, made here."""

import json
from pathlib import Path

import flax.linen as nn
import jax.numpy as jnp

import jaxlink
from jaxlink import Entity, Form, Link, Word
from jaxlink.document.form import Graphics
from jaxlink.graph import packing
from jaxlink.graph.edges import connect
from jaxlink.models.logits import Logits
from jaxlink.training import examples

ROOT = Path(__file__).parent.parent
TINY, PAPER = ROOT / "configs/tiny.toml", ROOT / "configs/paper.toml"
RELEASED = ROOT / "tests/released"
EXAMPLE = ROOT / "examples/delivery-note.png"
SMALL_PAPER = ["model.width=32", "model.sinusoids=32", "model.layers=2", "graph.pack=128", "graph.neighbours=20"]

SMALL = Form(
    (
        Entity(4, "Goods", (10, 0, 70, 14), "header"),
        Entity(7, "Lot No:", (10, 30, 60, 42), "question"),
        Entity(2, "007", (80, 30, 105, 42), "answer"),
        Entity(9, "Size:", (10, 60, 45, 72), "question"),
        Entity(1, '3/4"', (80, 60, 110, 72), "answer"),
        Entity(3, "Shift:", (10, 90, 48, 102), "question"),
    ),
    (Link(4, 7), Link(7, 2), Link(9, 1)),
)


class OwnModule(nn.Module):
    """A user's model that gives nothing but links, and does not mask its padding."""

    width: int = 32

    @nn.compact
    def __call__(self, graph, training=False):
        labels = nn.one_hot(graph.nodes.labels, 5)
        edges = jnp.hstack([graph.edges.rules, graph.edges.geometry, labels[graph.senders], labels[graph.receivers]])
        scale = self.param("scale", nn.initializers.ones, ())
        return Logits(scale * nn.Dense(1)(nn.relu(nn.Dense(self.width)(edges))).reshape(len(labels), -1))


def ends(form):
    return {(link.parent, link.child) for link in form.links}


def texts(form):
    return [(pair.key, pair.value) for pair in jaxlink.pairs(form)]


def line(text, x, y, size=12):
    return Word(text, (x, y, x + 0.55 * size * len(text), y + size))


def save_json(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data), encoding="utf-8")
    return path


def graph_and_targets(forms, stage):
    pool = [examples.linking_example(form, stage.graph.characters) for form in forms]
    assert len(packing.plan([len(example.page.labels) for example in pool], stage.graph.pack)) == 1
    pack, targets = examples.pack(pool, stage.graph.pack, 2)
    return connect(pack, stage.graph), targets


def pdf(content, annotations=(), page="", trailer=""):
    """A one-page PDF of 400 x 300 points with Helvetica as /F."""
    widgets = " ".join(f"{5 + index} 0 R" for index in range(len(annotations)))
    fonts = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{widgets}]/DA(/F 10 Tf)/DR{fonts}>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]{page}/Resources{fonts}/Contents 4 0 R/Annots[{widgets}]>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        *(f"<</Type/Annot/P 3 0 R{annotation}>>" for annotation in annotations),
    ]
    body, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, item in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{item}\nendobj\n"
    size = len(objects) + 1
    tail = f"xref\n0 {size}\n{table}trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + tail).encode("latin-1")


RULED = Form(
    tuple(
        Entity(number, text, (x, y, x + 40, y + 10))
        for number, (text, x, y) in enumerate(
            [("Name", 2, 2), ("City", 102, 2), ("Ada", 10, 16), ("A. B.", 10, 60), ("Signature", 2, 73)]
        )
    ),
    graphics=Graphics(
        lines=((0, 0, 200, 0), (0, 30, 200, 30), (0, 71, 90, 71), *((x, 0, x, 30) for x in (0, 100, 200))),
        shades=((100, 0, 200, 30),),
    ),
)
"""Two cells side by side, and a line to sign on with its key beneath."""
