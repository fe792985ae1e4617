from dataclasses import replace

import pytest

from jaxlink import Entity, Form, Link
from jaxlink.evaluation import scoring

TEXTS = [("Name", "question"), ("Ada", "answer"), ("Leeds", "answer"), ("City", None), ("Small print", "other")]
GOLD = Form(
    [Entity(n, text, (0, 20 * n, 50, 20 * n + 10), label) for n, (text, label) in enumerate(TEXTS)],
    [Link(0, 1)],
    partial=True,
)


def verdicts(gold, values, given):
    entities = [replace(entity, label="answer" if entity.id in values else "question") for entity in gold.entities]
    return scoring.outcomes([gold], [Form(entities, [Link(0, value) for value in values])], given)[0].right


@pytest.mark.parametrize("given", ["entities", "words"])
def test_a_value_whose_key_is_not_known_counts_neither_way(given):
    assert verdicts(GOLD, [1, 2], given) == [True]
    assert verdicts(replace(GOLD, partial=False), [1, 2], given) == [True, False]


def test_print_that_is_taken_for_a_value_is_wrong():
    assert verdicts(GOLD, [1, 3, 4], "words") == [True, False, False]
