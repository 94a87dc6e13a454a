"""A trial that has been cut, as states and moves of the walk.

Cards that have been peeked at or stacked are two ordinary lists, above and below the shuffled ones. A state
names its piles and their sizes, and leaves their counts to the walk. A dealt card stays face down if it is
held in one place, and nothing else that the state keeps depends on it. A card that no node looks at stays
in the counts, as if burnt. So before cards join or leave a pile, the walk deals it down to its true size.

A leg's exits are joined into one diagram, whose nodes draw or roll and whose leaves are states or ends.
Equal nodes of all legs are one state of the walk. Each move has a *transfer*, which says where each pile
comes from, and empties one as soon as it is not needed. If no card outlives a leg, the leg is counted into
one die. The walk holds each situation that needs a leg until all do, and goes on from each only once. If
the situations hold a cycle, they are solved as a chain. If a leg can add to some numbers and change nothing
else, it is run on the next 20,000 such states at once, so that growth without end is refused early.
"""
