"""The interpreter against CPython on every path, over random programs."""

from random import Random

from grammar import SETTING, program
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from snippets import compiled, unchecked

import cardprob as cp


def ending(trial, **options):
    """The chances, or None if a play can raise: which error is met first is the engine's own affair."""
    try:
        with unchecked():
            return dict(cp.solve(trial, **options))
    except cp.TooLarge:
        reject()
    except Exception as error:
        if "cannot take this trial" in str(error):
            assert error.__cause__ is None, "The interpreter has crashed."
            reject()
        return None


@settings(max_examples=120)
@given(st.integers(0, 10**9).map(lambda seed: program(Random(seed))))
def test_it_does_what_python_does(source):
    trial = compiled(source, SETTING)
    assert ending(trial, engine="replay", max_memory="10MB") == ending(trial, engine="diagrams")
