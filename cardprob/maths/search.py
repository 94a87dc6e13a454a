"""Searching a graph that is given by a function from each node to its successors."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from math import inf
from typing import TypeVar

from cardprob.support.errors import TooLarge

Vertex = TypeVar("Vertex", bound=Hashable)


def crawl(
    starts: Iterable[Vertex], successors: Callable[[Vertex], Iterable[Vertex]], most: float = inf
) -> dict[Vertex, Vertex]:
    """Every node that can be reached, nearest first, each with the node from which it was first reached.

    A start is reached from itself. Finding more than `most` nodes raises `TooLarge`.

    >>> crawl([1], lambda n: [2 * n % 7])
    {1: 1, 2: 1, 4: 2}
    """
    reached_from = {start: start for start in starts}
    queue = deque(reached_from)
    while queue:
        node = queue.popleft()
        for successor in successors(node):
            if successor not in reached_from:
                reached_from[successor] = node
                queue.append(successor)
        if len(reached_from) > most:
            raise TooLarge(f"There are more than {most:,} states.")
    return reached_from


def leading_to(ends: Iterable[Vertex], successors: Mapping[Vertex, Iterable[Vertex]]) -> dict[Vertex, Vertex]:
    """The nodes that can reach one of the ends, each with its next node on a shortest way there."""
    predecessors = defaultdict(list)
    for node, targets in successors.items():
        for target in targets:
            predecessors[target].append(node)
    return crawl(ends, predecessors.__getitem__)


def has_cycle(successors: Mapping[Vertex, Iterable[Vertex]]) -> bool:
    try:
        TopologicalSorter(successors).prepare()
    except CycleError:
        return True
    return False
