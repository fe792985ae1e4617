"""A lexicon from a large multilingual encoder: the main directions of its commonest word pieces' embeddings.

Its twelve layers are not run: pieces passed through them told keys from values no better than their embeddings do.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from jaxtyping import Float

from jaxlink.config import LexiconConfig
from jaxlink.errors import JaxlinkError, blaming, installing
from jaxlink.graph import lexicon
from jaxlink.graph.lexicon import Lexicon
from jaxlink.models.checkpoint import Source
from jaxlink.system.storage import parse_json

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
"""Only its vocabulary is used, as a list of common English words."""
SOURCE = Source(name="lexicon", pages=0, terms=f"{TEACHER}, by Reimers and Gurevych (2019): Apache-2.0")

_ENGLISH_WORDS = 14_000
_GENERATED_PAGES = 1500
_BONUS = 2.5
"""Added to the log-frequency of a piece that forms are likely to hold."""
_COMMONEST = 30_000


def distil(config: LexiconConfig) -> Lexicon:
    try:
        import tokenizers
    except ImportError as error:
        raise JaxlinkError(f"making a lexicon needs the teacher extra; {installing('teacher')}") from error
    from jaxlink.datasets.synthetic import generate

    description = _fetch(TEACHER, "tokenizer.json")
    tokenizer = tokenizers.Tokenizer.from_file(str(description))
    tokenizer.no_padding()
    listed = parse_json(_fetch(ENGLISH, "tokenizer.json").read_bytes())["model"]["vocab"]
    texts = {entity.text.lower() for form in generate(_GENERATED_PAGES, "lexicon") for entity in form.entities}
    texts.update([word for word in listed if word.isalpha() and word.isascii()][:_ENGLISH_WORDS])
    wanted = {id for encoded in tokenizer.encode_batch(list(texts)) for id in encoded.ids}
    with safetensors.safe_open(_fetch(TEACHER, "model.safetensors"), "np") as weights:
        embeddings = weights.get_tensor("embeddings.word_embeddings.weight")
    return compress(parse_json(description.read_bytes())["model"]["vocab"], embeddings, wanted, config)


def _fetch(model: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    with blaming(f"{model}/{name}"):
        return Path(hf_hub_download(model, name))


def compress(
    vocabulary: Sequence[Sequence[Any]],
    embeddings: Float[np.ndarray, "pieces features"],
    wanted: Iterable[int],
    config: LexiconConfig,
) -> Lexicon:
    """`vocabulary` has each piece with its log-frequency. Pieces that differ in case or accents alone become one."""
    priority = np.array([score for _, score in vocabulary], float)
    priority[list(wanted)] += _BONUS
    spellings = defaultdict(list)
    for id in np.argsort(-priority, kind="stable").tolist():
        piece = lexicon.fold(vocabulary[id][0])
        if lexicon.words(piece.removeprefix(lexicon.START)) == [piece.removeprefix(lexicon.START)]:
            spellings[piece].append(id)
    pieces = list(spellings)[: config.pieces]
    vectors = np.array([embeddings[spellings[piece]].mean(axis=0) for piece in pieces])
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors = vectors @ np.linalg.svd(np.cov(vectors[:_COMMONEST].T)).U[:, : config.width]
    return Lexicon(pieces, np.rint(lexicon.SCALE * vectors / vectors.std(axis=0)).clip(-127, 127).astype(np.int8))
