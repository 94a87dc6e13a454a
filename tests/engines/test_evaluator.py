from unittest.mock import patch

import numpy as np
import pytest
from flint import fmpz
from hypothesis import given
from hypothesis import strategies as st

import cardprob as cp
from cardprob.engines.counting import kernels
from cardprob.engines.counting.evaluator import evaluate
from cardprob.engines.counting.graph import Layer
from cardprob.engines.counting.merging import Draft, Wiring, merged
from cardprob.engines.counting.packing import Packing, bound
from cardprob.engines.counting.plain import packed, sparse
from cardprob.engines.counting.residues import WIDTHS, by_residues
from cardprob.maths.arrays import integers
from cardprob.support.job import Job


def layer(edges, gains):
    source, target, ways, gain = zip(*edges, strict=True)
    return Layer.of(np.array(source), np.array(target), integers(ways), np.array(gain), gains, {})


@st.composite
def graphs(draw):
    gains = draw(st.lists(st.tuples(*[st.integers(-3, 5)] * draw(st.integers(0, 3))), min_size=1, max_size=4))
    ways = st.integers(-3, 3) | st.integers(-(2**40), 2**40) | st.integers(-(2**90), 2**90)
    graph, below = [], 1
    for depth in range(draw(st.integers(1, 5))):
        size = draw(st.integers(1, 4))
        targets = [*range(size), *draw(st.lists(st.integers(0, size - 1), max_size=12))]
        edges = [
            (draw(st.integers(0, below - 1)), t, draw(ways), draw(st.integers(0, len(gains) - 1)))
            for t in targets
        ]
        graph.append(layer(edges, gains))
        graph[-1].outputs, below = {0: depth}, size
    return graph


def every_way(graph):
    packing, largest = Packing.of(graph), bound(graph, Job())
    yield packed(graph, packing, largest, Job())
    yield packed(graph, packing, largest, Job(), one=fmpz(1))
    for width in WIDTHS:
        with patch("cardprob.engines.counting.residues._width", return_value=width):
            yield by_residues(list(graph), packing, largest, Job())


@given(graphs())
def test_every_path_equals_the_definition(graph):
    expected = sparse(graph, Job())
    assert [*every_way(graph), evaluate(graph, Job())] == [expected] * 6
    assert all(abs(n) <= bound(graph, Job()) for values in expected.values() for n in values.values())


def after_merging(graph):
    wirings = [Wiring(each.source, each.target, each.ways, each.gain).summed() for each in graph]
    return merged(
        [Draft(edges, each.gains, each.outputs) for edges, each in zip(wirings, graph, strict=True)], Job()
    )


@given(graphs(), st.booleans())
def test_merging_keeps_the_outputs(graph, with_signs_alone):
    if with_signs_alone:  # so that many futures are equal, and many edges cancel
        for each in graph:
            each.ways, each.gain = np.sign(each.ways).astype(int), 0 * each.gain
    assert sparse(after_merging(graph), Job()) == sparse(graph, Job())


def test_equal_futures_merge_and_dead_ends_go():
    gains = [(0,), (1,)]
    graph = [
        layer([(0, 0, 2, 0), (0, 1, 3, 1), (0, 2, 1, 0), (0, 3, 9, 0)], gains),
        layer([(0, 0, 5, 1), (1, 0, 5, 1), (2, 0, 5, 0), (3, 1, 5, 0)], gains),
    ]
    graph[-1].outputs = {0: "end"}
    graph = after_merging(graph)
    assert (list(map(len, graph)), sparse(graph, Job())) == ([2, 1], {"end": {(0,): 5, (1,): 10, (2,): 15}})


def test_sums_that_would_overflow_a_word():
    graph = [layer([(0, 0, sign * (2**30 - 100), 0)] * 3000, [(0,)]) for sign in (1, -1, -1, -1)]
    graph[-1].outputs = {0: "end"}
    assert list(every_way(graph)) == [{"end": {(0,): -((3000 * (2**30 - 100)) ** 4)}}] * 5


def test_tallies_too_far_apart_to_pack():
    graph = [layer([(0, 0, 1, 0), (0, 0, 2, 1)], [(1,), (10**30,)])]
    graph[0].outputs = {0: "end"}
    assert evaluate(graph, Job()) == {"end": {(1,): 1, (10**30,): 2}}


def test_tallies_past_32_bits():
    graph = [layer([(0, 0, 1, 0), (0, 0, 2, 1)], [(1,), (2**31 - 2,)]) for _ in range(2)]
    graph[-1].outputs = {0: "end"}
    expected = sparse(graph, Job())
    assert by_residues(graph, Packing.of(graph), 9, Job()) == expected


@pytest.mark.parametrize(("room", "width"), [(10**6, 4), (40, 2), (20, 1)])
def test_a_pass_is_as_wide_as_the_memory_allows(room, width):
    graph = [
        layer([(0, 0, 3, 0), (0, 0, 5, 1), (0, 0, 7, 2)], [(0,), (1,), (2,)])
    ]  # 4 cells, with the root's
    graph[0].outputs = {0: "end"}
    with (
        patch.object(Job, "memory_left", return_value=room),
        patch("cardprob.engines.counting.residues.gather", wraps=kernels.gather) as gather,
    ):
        assert by_residues(graph, Packing.of(graph), 7, Job()) == {"end": {(0,): 3, (1,): 5, (2,): 7}}
    assert len(gather.call_args.args[5]) == width


def test_the_spare_residue_catches_a_false_bound():
    graph = [layer([(0, 0, 3**200, 0)], [()])]
    graph[0].outputs = {0: "end"}
    with pytest.raises(cp.CardprobError, match="spare residue"):
        by_residues(graph, Packing.of(graph), 1, Job())


def test_no_exact_kernel_is_typed_with_a_float():
    import numba

    graph = [layer([(0, 0, 3, 0)], [(1,)])]
    graph[0].outputs = {0: "end"}
    by_residues(graph, Packing.of(graph), 3, Job())
    for kernel in kernels.unite, kernels.gather:
        fresh = numba.njit(kernel.signatures[0])(kernel.py_func)  # one from the cache has lost its types
        types = fresh.overloads[kernel.signatures[0]].type_annotation.typemap.values()
        assert [t for t in types if "float" in str(t)] == []
        if kernel is kernels.unite:  # gather's indices are unsigned on purpose
            assert [t for t in types if "uint" in str(t)] == []


def test_the_race_through_both_paths(monkeypatch):
    results = []
    for path in packed, by_residues:
        monkeypatch.setattr(
            "cardprob.engines.sweep.orders.evaluate",
            lambda g, job, f=path: f(g, Packing.of(g), bound(g, job), job),
        )
        results.append(cp.solve("race", cache=False))
    assert results[0] == results[1]
    assert results[0].length("tie") == results[1].length("tie")
