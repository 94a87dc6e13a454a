import pytest
from hypothesis import given, reject, settings
from programs import compiled, sources

import cardprob as cp

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


def answer(trial, **options):
    try:
        return dict(cp.solve(trial, **options))
    except cp.TooLarge:
        reject()
    except ValueError as error:
        assert "never holds" in str(error)
        return None


@pytest.mark.slow
@settings(max_examples=60)
@given(sources())
def test_merging_equals_the_plain_engine(source):
    trial = compiled(source)
    assert (
        answer(trial, engine="replay", max_memory="6MB")
        == answer(trial)
        == answer(trial, engine="draw-order")
    )


@settings(max_examples=15)
@given(sources())
def test_with_no_source(source):
    trial = compiled(source, readable=False)
    assert answer(trial, engine="replay", max_memory="2MB") == answer(trial)
