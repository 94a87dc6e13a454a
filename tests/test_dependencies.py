"""The private names of other libraries that cardprob relies on. If one goes, a test here says which."""

import random
from unittest.mock import Mock

import numba
import numpy as np
import pytest
from numba.core.caching import FunctionCache

from cardprob.outside.seeding import GLOBAL, MT19937


def double(number):
    return 2 * number


def test_numba_keeps_a_functions_cache_where_we_replace_it():
    compiled = numba.njit(cache=True)(double)
    assert type(compiled._cache) is FunctionCache
    compiled._cache = cache = Mock(FunctionCache, **{"load_overload.return_value": None})
    assert compiled(2) == 4
    assert (cache.load_overload.call_count, cache.save_overload.call_count) == (1, 1)
    assert callable(FunctionCache.flush)


def test_a_dask_executor_holds_its_client():
    distributed, client = pytest.importorskip("distributed"), Mock()
    assert distributed.cfexecutor.ClientExecutor(client)._client is client


def test_random_draws_whole_numbers_by_randbelow():
    generator = Mock(**{"_randbelow.return_value": 2})
    assert random.Random.randrange(generator, 10, 20) == 12
    assert random.Random.choice(generator, "abcd") == "c"


def test_numpys_functions_draw_from_one_generator():
    assert np.random.randint.__self__ is GLOBAL


def test_numpys_generators_hold_their_bits():
    bits = np.random.PCG64(0)
    assert np.random.RandomState(bits)._bit_generator is np.random.Generator(bits)._bit_generator is bits


def test_a_random_state_is_seeded_by_legacy_seeding():
    seeds = []

    class Watched(MT19937):
        def _legacy_seeding(self, seed):
            seeds.append(seed)

    np.random.RandomState(Watched(0)).seed(7)
    assert seeds == [7]
