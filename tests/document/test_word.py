import dataclasses
import pickle

from jaxlink import Word


def test_a_word_keeps_all_its_fields_between_processes():
    word = Word("Total", (1, 2, 30, 12), 9.5, True, 0.75)
    assert None not in dataclasses.astuple(word)
    assert dataclasses.astuple(pickle.loads(pickle.dumps(word))) == dataclasses.astuple(word)
