"""Train the network that finds tick boxes, on generated pages and on marked blank forms. It needs PyTorch.

python -m benchmarks.tick_boxes.training FOLDER...
"""

import argparse
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import torch
from PIL import Image
from safetensors.numpy import save_file
from torch import nn
from torch.nn import functional

from benchmarks.tick_boxes.generated import generate
from benchmarks.tick_boxes.sheets import UNKNOWN, Sheet, degrade, mark_form, render
from jaxlink.io.graphics.tick_network import KINDS, LAYERS, SIDE, STRIDE, WEIGHTS

_TILE, _BATCH = 96, 32
_REPLAYED = 8
"""So many tiles of a batch show places at which the network has lately been wrong."""


class Example(NamedTuple):
    pixels: np.ndarray
    boxes: np.ndarray
    kinds: np.ndarray


class Spot(NamedTuple):
    example: Example
    point: np.ndarray


def make_examples(sheets: list[Sheet], random: Random) -> Iterator[Example]:
    """Pages of one file, mostly as scans, at about the scale at which the network sees a page."""
    document = pdfium.PdfDocument(sheets[0].content) if sheets else None
    for sheet in sheets:
        scan = render(document[sheet.index], random.choice((90, 100, 120, 150, 150, 200)))
        scan = degrade(scan, random) if random.random() < 0.7 else scan
        scale, image = random.uniform(1.0, 1.9) / scan.matrix[0, 0], Image.fromarray(scan.pixels)
        image = image.resize((round(image.width * scale), round(image.height * scale)), Image.Resampling.BILINEAR)
        yield Example(np.asarray(image), scan.to_pixels(sheet.boxes) * scale, sheet.kinds)


def _choose_spot(example: Example, random: Random) -> Spot:
    """A box, or any ink."""
    if len(example.boxes) and random.random() < 0.3:
        return Spot(example, random.choice(example.boxes).reshape(2, 2).mean(axis=0))
    for _ in range(6):
        y, x = (random.randrange(16, side - 16) for side in example.pixels.shape)
        if example.pixels[y - 16 : y + 16 : 2, x - 16 : x + 16 : 2].std() > 20:
            break
    return Spot(example, np.array((x, y)))


def _corner(spot: Spot, random: Random) -> np.ndarray:
    room = np.array(spot.example.pixels.shape[::-1]) - _TILE
    return (spot.point - [random.uniform(16, _TILE - 16) for _ in "xy"]).clip(0, room).astype(int)


def _cut_tile(example: Example, corner: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Some pixels, with the kind and the box to predict at each place."""
    (left, top), middles = corner, (example.boxes[:, :2] + example.boxes[:, 2:]) / 2
    pixels = example.pixels[top : top + _TILE, left : left + _TILE]
    kinds, shapes = np.zeros((_TILE // STRIDE,) * 2, int), np.zeros((_TILE // STRIDE,) * 2 + (4,), np.float32)
    places, middles = np.stack(np.indices(kinds.shape)[::-1], axis=-1) + 0.5, (middles - (left, top)) / STRIDE
    nearest = np.full(kinds.shape, 0.65)
    for index in np.flatnonzero(((middles > -1) & (middles < len(kinds) + 1)).all(axis=1)):
        shifts, size = middles[index] - places, example.boxes[index, 2:] - example.boxes[index, :2]
        distances = np.abs(shifts).max(axis=-1)
        kinds[(distances < 1.1) & (kinds == 0)] = UNKNOWN
        own = distances < nearest
        kinds[own], nearest[own] = example.kinds[index], distances[own]
        shapes[own, :2], shapes[own, 2:] = shifts[own], np.log(size / SIDE)
    # Too little shows around the outermost places to tell a tick box from a cell.
    kinds[[0, -1]] = kinds[:, [0, -1]] = UNKNOWN
    return pixels, kinds, shapes


def build() -> nn.Sequential:
    layers, inputs = [], 1
    for kernel, stride, outputs in LAYERS:
        layers += [nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride) // 2, bias=kernel == 1)]
        layers += [nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
        inputs = outputs
    layers[-3].bias.data[0] = 5  # Nearly every place holds nothing.
    return nn.Sequential(*layers[:-2]).to(memory_format=torch.channels_last)


def _losses(outputs: torch.Tensor, kinds: torch.Tensor, shapes: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The loss of the batch, and that of each place's kind."""
    logits, found = outputs[:, : len(KINDS)], outputs[:, len(KINDS) :].permute(0, 2, 3, 1)
    classes = functional.cross_entropy(logits, kinds, ignore_index=UNKNOWN, reduction="none")
    return (classes.sum() + 1.5 * (found - shapes)[kinds > 0].abs().sum()) / _BATCH, classes.detach()


def train(network: nn.Sequential, examples: list[Example], steps: int, random: Random, rate: float = 8e-3) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    losses, hard = [], deque[Spot](maxlen=4000)
    for step in range(steps):
        spots = [_choose_spot(example, random) for example in random.choices(examples, k=_BATCH - _REPLAYED)]
        spots += random.choices(hard or spots, k=_REPLAYED)
        corners = [_corner(spot, random) for spot in spots]
        tiles = [_cut_tile(spot.example, corner) for spot, corner in zip(spots, corners, strict=True)]
        pixels, kinds, shapes = (torch.from_numpy(np.stack(part)) for part in zip(*tiles, strict=True))
        ink = (255 - pixels[:, None]) * (torch.empty(_BATCH, 1, 1, 1).uniform_(0.7, 1.25) / 255)
        with torch.autocast("cpu", torch.bfloat16):
            outputs = network(ink.contiguous(memory_format=torch.channels_last))
        loss, classes = _losses(outputs.float(), kinds, shapes)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        for tile, row, column in (classes[:-_REPLAYED] > 0.5).nonzero().tolist():
            hard.append(Spot(spots[tile].example, corners[tile] + STRIDE * np.array((column + 0.5, row + 0.5))))
        losses.append(loss.item())
        if step % 1000 == 999:
            print(f"step {step + 1}: loss {np.mean(losses[-1000:]):.2f}", flush=True)


def save(network: nn.Sequential) -> None:
    """With each normalisation folded into its convolution."""
    layers, weights = list(network.eval()), {}
    fused = [*map(nn.utils.fuse_conv_bn_eval, layers[:-1:3], layers[1::3]), layers[-1]]
    for number, layer in enumerate(fused):
        weights[f"kernel{number}"] = layer.weight.permute(2, 3, 1, 0).flatten(0, 2)
        weights[f"bias{number}"] = layer.bias
    save_file({name: array.detach().half().contiguous().numpy() for name, array in weights.items()}, WEIGHTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="folders of blank fillable forms")
    parser.add_argument("--steps", type=int, default=13_000)
    arguments, random = parser.parse_args(), Random(0)
    torch.manual_seed(0)
    examples = list(make_examples(generate(500, random), random))
    for path in sorted(path for folder in arguments.folders for path in folder.glob("*.pdf")):
        examples += make_examples(mark_form(path, random, 3), random)
    network = build()
    train(network, examples, arguments.steps, random)
    save(network)


if __name__ == "__main__":
    main()
