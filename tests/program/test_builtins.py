"""Each builtin that the interpreter has its own version of: its value, its order of work and its errors."""

import pytest
from snippets import assert_faithful, lines

SEQUENCES = lines("""
some()
xs = some();; xs[0], xs[-1], len(xs), bool(xs)
some()[d()]
some()[-2]
xs = some();; xs[1:], xs[:-1], xs[-2:], xs[::-1], xs[::2], xs[1:2], xs[-5:9]
xs = [5, 6, 7];; xs[d():], xs[:d() - 1], xs[::d(2) + 1]
some()[d() - 1 : d()]
some()[::d(2)]
some() + [d(2)]
[d(2)] * d(), d(2) * (1, 2)
tuple(some()) + (1,), (0,) + tuple(some()[:1])
xs = some();; xs.append(7) if d(2) else xs.insert(0, 8);; xs
xs = some();; xs.insert(d(4) - 1, 9);; xs
xs = some();; xs.pop(), xs
xs = some();; xs.pop(d(2)), xs
xs = [1, 2, 3];; a = xs.pop(0) if d(2) else 0;; b = xs.pop() if d(2) else 0;; a, b, xs, xs[0]
xs = some();; xs.remove(2);; xs
xs = some();; xs.remove(0);; xs
xs = [d(), d(), d(), 1];; xs.remove(1);; xs.append(d(2));; xs.count(1), 2 in xs, len(xs), sorted(xs), sum(xs)
xs = [d(), d(), d(), 1];; xs.remove(1);; xs
xs = [1, True, 1.0];; xs.remove(random.choice(xs));; xs
xs = some();; xs.index(2), xs.count(2), 1 in xs, 1 not in xs
some().index(0)
xs = some();; xs.extend(xs);; xs.reverse();; xs
xs = some();; ys = xs;; xs += [4];; xs *= d(2);; ys
xs = some();; ys = xs.copy();; xs.clear() if d(2) else None;; xs, ys
xs = some();; xs[0] = 9;; xs[-1] += 1;; xs
xs = [0, 0, 0];; xs[d()] += 1;; xs[d()] += 2;; xs
xs = some();; del xs[0];; xs
xs = some();; del xs[:d()];; xs
xs = some();; xs[1:2] = [7, 8];; xs
xs = [1, 2, 3];; xs[2:1] = some()[:1];; xs
xs = [1, 2];; xs[d()] = 0;; xs
xs, ys = [1], [2];; zs = xs if d(2) else ys;; zs.append(d(2));; zs[0] += 5;; xs, ys, zs
a, b = some();; a, b
a, *b = some();; a, b
*a, b, c = [d(), *some()];; a, b, c
some() == [0, 2], some() != [2]
some() < [d(), 1], (d(2), 1) >= (1, d(2))
[d(2)] == (0,), (d(2),) == (0,), [d(2)] != None
[d(2)] < (0,)
(d(2), "a") < (0, 1)
t = (d(), d(2));; t.count(1), t[::-1], t * 2, len(t), t == (1, 1)
t = ();; t += (d(),) if d(2) else ();; t += (d(2),) if d(2) else (7, 8);; t
q = deque(some());; q.appendleft(5);; q.rotate(d(4) - 1);; q.popleft(), q.pop(), q
q = deque(some(), maxlen=2);; q.append(5);; q.appendleft(6) if d(2) else 0;; list(q), q.maxlen
q = deque([1] * d(2));; q.popleft()
q = deque();; q.extendleft(some());; q.extend([3]);; q[0], q[-1], len(q), 2 in q
xs = [3, 1, 2];; [xs.remove(x) for x in xs if x > d()];; xs
xs = [d(2)];; [xs.append(0) for x in xs if len(xs) < 3 and d(2)];; xs
xs = [1, 2, 3];; ys = [];; [(ys.append(x), xs.pop()) for x in xs];; xs, ys
xs = some();; bisect.insort(xs, 1);; xs
""")

ITERATION = lines("""
list(enumerate(some(), d(2)))
list(zip(some(), some()))
list(zip(noting(log, [1, d(2), 3]), noting(log, [7, 8]))), log
list(zip(some(), [1, 2], strict=True))
list(zip(*[(d(2), 1), (2, d(2))]))
list(zip([1, 2, 3], (x for x in some() if x)))
it = iter(some());; list(zip(it, it)), list(it)
list(map(logged(log, abs), noting(log, some()))), log
list(map(operator.add, some(), [1, 2])), list(filter(None, some()))
list(filter(logged(log, bool), noting(log, some()))), log
any(logged(log, bool)(x) for x in noting(log, some())), log
all(noting(log, some())), log
any(1 // x for x in [d(2), 0])
it = iter(some());; any(it), list(it)
it = iter([1, 2, 3]);; a = next(it) if d(2) else 0;; b = next(it) if d(2) else 0;; a, b, next(it), next(it, None)
it = (x * 2 for x in [1, 2, 3]);; a = next(it) if d(2) else 0;; a, next(it), list(it)
it = (x for x in some() if x);; next(it), next(it, None)
next(x for x in some() if x)
next((x for x in noting(log, some()) if x), None), log
it = iter(some());; 2 in it, list(it)
xs = [1];; it = iter(xs);; list(it);; xs.append(d(2));; list(it)
xs = some();; it = reversed(xs);; xs.append(9);; list(it)
list(reversed(range(d()))), list(reversed("ab"[: d()]))
sum(some()), sum(some(), 10), sum([], d(2))
sum([Fraction(1, 2)] * d()), sum([0.5, d(2)]), sum([[d(2)], [1]], [])
sum([0.1 * d(), 0.2, 0.3 * d(2)])
sum([d(2), "a"])
sum(x > 0 for x in some())
min(some()), max(some()), max(d(), 1), min(d(), d(2), 1)
max([0] * d(2))
max([0] * d(2), default=None), min([], default=d(2))
max(noting(log, some()), key=logged(log, lambda x: x % 2)), log
min(noting(log, some()), key=logged(log, lambda x: -x // 2)), log
max(d(2), 1.0, True), min(True, d(2) + 1), max((d(2), 1), (1, d(2))), max([d(2)], [0, 1])
max(d(2), "a")
sorted(some()), sorted(some(), reverse=True)
sorted(noting(log, some()), key=logged(log, lambda x: x % 2)), log
sorted([(d(2), "a"), (d(2), "b"), (d(2), "c")], key=lambda t: t[0], reverse=True)
sorted([d(2), 1.0, True]), sorted([[d(2), 1], [1], [0, d(2)]])
xs = some();; xs.sort(key=operator.neg);; xs.append(0);; xs
xs = some();; xs.sort() if d(2) else None;; xs
xs = sorted(some());; ys = [x + 1 for x in xs];; sum(ys), ys[0], set(ys)
xs = sorted(some());; [log.append(x) for x in xs];; log
xs = sorted(some());; xs[0] = 7;; sum(xs), 7 in xs
heapq.nlargest(2, some()), heapq.nsmallest(d(), [3, 1, 2])
functools.reduce(logged(log, operator.sub), noting(log, some())), log
functools.reduce(max, [1] * d(2))
math.prod(some()), functools.partial(pow, 2)(d()), operator.itemgetter(0, -1)(some())
list(itertools.chain(some(), [5])), list(itertools.chain.from_iterable([[d(2)], some()[:1]]))
list(itertools.islice(noting(log, some()), 2)), log
list(itertools.islice(noting(log, [1, 2, 3, 4]), d(), d(4), d(2) + 1)), log
list(itertools.islice(itertools.count(d(), 2), 3)), list(itertools.islice(itertools.cycle([d(2), 5]), 5))
list(itertools.repeat(d(2), d())), list(itertools.accumulate(some())), list(itertools.accumulate([1], max, initial=d()))
list(itertools.takewhile(bool, noting(log, some()))), log
list(itertools.dropwhile(logged(log, bool), some())), log
list(itertools.pairwise(some())), list(itertools.compress("abc", some()))
list(itertools.starmap(pow, [(d(), 2)])), list(itertools.filterfalse(None, some()))
list(itertools.zip_longest(some(), [1, 2], fillvalue="x"))
list(itertools.combinations(some(), 2)), list(itertools.product([d(2)], "ab"))
list(itertools.permutations([d(2), 5])), list(itertools.permutations(some(), 2))
list(itertools.combinations_with_replacement(some(), 2)), list(itertools.product([d(2), 2], repeat=2))
[(key, list(group)) for key, group in itertools.groupby([*some(), d()])]
[(key, len(list(group))) for key, group in itertools.groupby((d() for _ in range(4)), key=bool)]
[list(group) for _, group in list(itertools.groupby(some()))]
""")

TABLES = lines("""
{x: i for i, x in enumerate(some())}
t = {0: "a"};; t[d()] = "b";; t[d()] = "c";; t, len(t), 1 in t
t = {0: 1, 1: 2};; t[d()]
t = {0: 1, 1: 2};; t.get(d()), t.get(d(), 7), t.pop(d(), None), t
t = {0: 1, 1: 2};; del t[d(2)];; t[d()] = 5;; t
t = {0: 1, 1: 2};; del t[0];; t[0] = d(2);; t
t = {0: 1};; del t[d(2)];; t
t = {};; t.setdefault(d(), []).append(1);; t.setdefault(d(), []).append(2);; t
t = {1: "a"};; t[random.choice([True, 1.0, 2.0])] = "b";; t[2] = "c";; t
t = {};; t[random.choice([1, True])] = 0;; t[1.0] = 1;; t
t = {(d(2), 1): 0, (1, d(2)): 1};; t, (1, 1) in t
{[d()]: 1}
{frozenset(some()): 1, frozenset([2]): 2}.get(frozenset([2, 0]))
t = {d(): 1};; t.update({d(): 2}, a=3);; t.update([(0, 4)]);; t
t = {d(): 1};; u = t.copy();; u[d()] = 2;; v = dict(u);; v.clear() if d(2) else 0;; t, u, v
{**{d(2): 1}, 0: 2}, {d(2): 1} | {1: 2}, dict(a=d(2)), dict.fromkeys(some(), 0), dict(zip("ab", some()))
t = {d(): d(2), 1: 1};; list(t.keys()), list(t.values()), list(t.items()), 1 in t.values(), (1, 1) in t.items()
{d(2): 1, 1: 1} == {1: 1, d(2): 1}, {d(2): 1} != {0: 1}, {0: d(2)} == None
t = {d(): 1, d(): 2};; max(t, key=t.get), sorted(t), sum(t.values()), sorted(t.items())
t = defaultdict(int);; t[d()] += 1;; t[d()] += 1;; t[d()];; t
t = defaultdict(list);; t[d(2)].append(1);; t[d(2)].append(2);; t, t.get(5)
c = Counter(some());; c, c[1], c[7], len(c), c.total(), sorted(c.values())
c = Counter([d(), d(), d()]);; c.most_common(), c.most_common(1), list(c.elements())
c = Counter(sorted(some(), reverse=True));; c
c = Counter(some());; c.update([d()]);; c.subtract([2, 2]);; del c[5];; c
c = Counter({0: d(2)}, a=1);; c.update({0: 1, 1: 0});; c, Counter(c)
a, b = Counter([d(2), 2]), Counter([d(), 0]);; a + b, a - b, a | b, a & b, a == b, a <= b, a >= b
a = Counter([d(2), 2]);; a -= Counter([d()]);; a += Counter([1]);; a
Counter({0: d(2)}) == Counter(), Counter([d(2)]) == {0: 1}
set(some()), len(set(some())), frozenset([d()])
list({x for x in [8 * d(2), d(), 16]}), list(set("ab"[d(2)] + "ca"))
[x for x in set([d(), 8, d(2)])]
xs = [d(), d(), d()];; max(set(xs), key=xs.count), sorted(xs.count(x) for x in set(xs))
s = set(sorted([8 * d(2), 16, 0], reverse=True));; list(s)
s = {d()};; s.add(d());; s.discard(d());; s, 1 in s, bool(s)
s = {d()};; s.remove(1);; s
s = {d()};; s.pop(), s
a, b = {d(), 1}, {d(), 2};; a | b, a & b, a - b, a ^ b, a == b, a != b, a <= b, a < b, a >= b, a > b
a = {d(), 1};; a.union([5], [6]), a.intersection([1, 2]), a.difference([0]), a.issubset([0, 1]), a.isdisjoint([0, 2])
a = b = {d(), 1};; a |= {d()};; a -= {0};; a &= {1, 2};; a ^= {2};; a.update([7]);; b
frozenset([1, 2]) & {d()}, frozenset([1]) == {d()}, d() in {1, 2}, {d(): 0}.keys() & {1}
s = {random.choice([1, True]), 1.0};; s
""")

TEXT = lines("""
"".join(random.choice("ab") for _ in range(7))
s = "".join(random.choice("ab") for _ in range(8));; "aab" in s, s.count("aa"), s.find("ba"), len(s)
s = "".join(random.choice("ab") for _ in range(8));; s.startswith("ab"), s.endswith("ba"), s == "a" * 8, s != "ab"
s = "".join(random.choice(["a", "bc", ""]) for _ in range(5));; s[-2:], s[:1], bool(s), s.count("cb"), s == "abc"
s = "".join(random.choice(["a", ""]) for _ in range(7));; s[1]
s = "".join(random.choice("ab") for _ in range(7));; s.upper(), s.split("a"), list(s), s < "b", {s: 1}
", ".join(map(str, some())), "-".join("xy"[: d()])
"".join([d(2)])
f"{d()} {d(2)!r:>3} {d(2) / 3:.2f} {'a'!r}"
"{} {:>2} {x!r}".format(d(), d(2), x="a"), "{1}{0}".format(d(2), 5)
"%s %d%% %5r" % (d(), d(2), "a"), "%s" % d(2), "%(a)s" % {"a": d(2)}
"%d" % random.choice([1, "a"])
str(some()), repr((d(2),)), str(tuple(some())), str([["a", d(2)]])
card = random.choice(["10h", "Ks"]);; card[:-1], card[-1], card.isdigit(), card.split("0"), "h" in card, card * 2
int(random.choice(["1", "K"]))
"23456".index(random.choice("2K"))
print(some(), {d(): 1}, {d(2)}, f"{d()}", end="");; 0
ord("ab"[d(2)]), chr(97 + d(2)), round(d() / 3, 1), divmod(d(), 2), abs(d() - 1), float(d(2)), bin(d())
""")

CHANCE = lines("""
random.randint(1, d() + 1), random.randrange(0, 6, d(2) + 2), random.getrandbits(2)
random.randrange(d())
random.choice(some()), random.choice("ab"[: d(2) + 1])
random.choice([1] * d(2))
random.choices("abc", k=d()), random.choices(some(), k=2)
random.choices("abc", [d(), 1, 0.5], k=2), random.choices([d(2), 5], cum_weights=[1, 3])
random.choices("ab", [d(2), 0])
random.sample("aabc", d()), random.sample("ab", 2, counts=[2, 1])
random.sample(some(), 2)
xs, ys = some(), [5, 6];; random.sample(xs if len(xs) > 1 else ys, 2)
xs = some();; random.shuffle(xs);; xs
xs = some();; random.shuffle(xs);; xs.pop(), len(xs), sorted(xs)
xs = [1, 1, 2, 3];; random.shuffle(xs);; a = xs.pop() if d(2) else 0;; a, xs.pop(0), len(xs), xs
xs = [1, 2, 3];; random.shuffle(xs);; [xs.pop() for _ in range(d(5))]
xs = [1, 2, 3, 4];; random.shuffle(xs);; a = xs[0];; random.shuffle(xs) if a > 2 else 0;; a, xs[0], xs[1], sum(xs)
xs = [1, 2, 3, 4];; random.shuffle(xs);; a = xs.pop();; random.shuffle(xs);; b = xs.pop();; a, b, 1 in xs
xs = [1, 2, 3];; random.shuffle(xs);; a = xs.pop();; xs.append(a) if d(2) else 0;; random.shuffle(xs);; a, xs
xs = [0] * 6 + [1, 2];; random.shuffle(xs);; ys = xs[1:];; random.shuffle(ys);; xs[0], ys[0]
xs = [0] * 6 + [1, 2];; random.shuffle(xs);; ys = xs[1:];; random.shuffle(ys);; xs[1], ys[0]
xs = [1, 2, 3];; random.shuffle(xs);; xs.remove(2);; xs.pop(), xs
xs = [1, 1, 2, 3];; a = random.choice(xs);; xs.remove(a);; b = random.choice(xs);; xs.remove(b);; a, b, len(xs)
xs = [1, 2, 1, 3];; a = random.choice(xs);; xs.remove(a);; a, xs
xs = [1, 2, 3];; a = random.choice(xs);; xs.remove(a);; a, random.choice(xs), random.choice(xs)
xs = [1, 2, 3];; a = random.choice(xs);; xs.remove(a);; b = random.choice(xs);; xs.remove(b) if d(2) else 0;; random.choice(xs)
xs = [1, 2, 3];; a = random.choice(xs);; xs.remove(a);; a, sorted(xs), xs.pop()
xs = [1, 2, 3];; [xs.pop(random.randrange(len(xs))) for _ in range(3)]
xs = [1, 2, 3, 3];; [xs.pop(random.randint(0, len(xs) - 1)) for _ in range(3) if d(2)]
xs = [1, 2, 3];; i = d(3);; a = xs.pop(i);; i, a, xs.pop(d(2))
xs, ys = [1, 2, 3], [4, 5, 6];; i = d(3);; xs.pop(i), ys.pop(i)
xs = [1, 2, 3];; i = d(3);; a = xs[i];; del xs[i];; j = d(2);; b = xs[j];; xs.pop(j);; a, b, xs[0]
xs = [1, 2, 3];; a = xs.pop(d(3));; random.shuffle(xs);; a, xs
xs = [1, 2, 3, 4];; h = random.sample(xs, 2);; rest = [x for x in xs if x not in h];; h, random.sample(rest, 1), len(rest)
xs = [1, 2, 3];; h = random.sample(xs, 1);; rest = [x for x in xs if x not in h];; h, random.choice(rest), random.choice(rest)
xs = [1, 2, 3];; h = random.sample(xs, 2);; rest = [x for x in xs if x not in h[:1]];; h[1], random.choice(rest)
xs = [1, 2, 3];; h = random.sample(xs, 1);; rest = list(set(xs) - set(h));; random.shuffle(rest);; h, rest
xs = [1, 2, 3, 4];; h = random.sample(xs, 2);; [xs.remove(x) for x in h];; c = random.choice(xs);; xs.remove(c);; h, c, xs, random.choice(xs)
xs = [1, 2, 3];; (a,) = random.sample(xs, 1);; xs.remove(a);; b, c = random.choice(xs), random.choice(xs);; xs.remove(b);; xs.remove(c);; 0
xs = [1, 2, 3];; (a,) = random.sample(xs, 1);; xs.remove(a);; xs.remove(a) if d(2) else 0;; xs
urn = [0, 1];; [urn.append(random.choice(urn)) for _ in range(4)];; urn
days = [d(13) for _ in range(3)];; len(set(days)), len(set(days[1:])), d(13) in set(days)
days = [d(20) for _ in range(3)];; len(set(days)), days[0] == days[1], days[2] in days[:2]
days = [d(20) for _ in range(2)];; days[0] == days[1], days[0] == 3
d(20) in {d(20): 0, 3: 1}, isinstance(d(20), int)
d(20) == random.randint(1, 20)
u = random.random();; u < 0.3, u > Fraction(1, 4), int(u * 3), 0.5 <= u
random.random() < d() / 4, int(random.random() * (d() + 1)), round(random.uniform(1, 3))
math.floor(random.uniform(-1, 1)), int(2 * random.random() - 1.5), math.ceil(1 - random.random() * 2)
random.Random(5).choice("ab"), random.SystemRandom().randint(1, 2)
pile = cp.Deck({2: 2, 1: 1, 3: 1}).shuffled();; pile.burn(d(2));; pile.deal(d()), len(pile), pile.draw()
pile = cp.Deck({2: 2, 1: 1, 3: 1}).shuffled();; hand = pile.hand(d() + 1);; hand, sum(hand), hand[0], bool(pile)
cp.Deck({1: 2}).shuffled().deal(d(4))
cp.Deck.standard("AK").by(lambda card: card.rank == "A").shuffled().draw(), cp.Deck.standard("A").shuffled().draw().suit
a, b = d(), d();; cp.given(a != b);; 6 // (a - b)
""")

NUMPY = lines("""
np.random.randint(1, 3, size=3).sum(), np.random.randint(2), np.random.default_rng().integers(1, 2, endpoint=True)
a = np.random.randint(3, size=(2, 2));; a.sum(axis=0), a.max(axis=1, keepdims=True), a.T[0], a.argmax(), a.mean()
a = np.random.randint(3, size=3);; (a > 0).any(), (a == 1).all(), np.count_nonzero(a), a[1:] != a[:-1], -a % 2, a * 0.5
a = np.random.randint(3, size=3);; np.sort(a), a.cumsum(), np.diff(a), np.isin(a, [0, 2]), 1 in a, a.prod(), sum(a), max(a)
a = np.random.randint(3, size=3);; len(np.unique(a)), np.unique(a).tolist(), np.bincount(a, minlength=3), np.bincount(a).max()
a = np.random.randint(3, size=3);; values, counts = np.unique(a, return_counts=True);; values.tolist(), sorted(counts), (counts == 2).sum()
a = np.random.randint(3, size=3);; a[a > 0].sum(), len(a[a == 1]), np.where(a > 0, a, 9), list(np.where(a)[0])
a = np.arange(3);; np.random.shuffle(a);; a, a[:2].sum(), a[a[0]], a[[0, 0]]
a = np.arange(4);; view = a[1:3];; np.random.default_rng().shuffle(view);; view[0] += 10;; a
a = np.arange(4).reshape(2, 2);; np.random.default_rng().shuffle(a, axis=1);; np.random.shuffle(a);; a
a = np.zeros(3, dtype=int);; a[d()] = 2.7;; a[:2] += 1;; a[a > 1] = 0;; a.sort();; a
a = np.array([d(), 1]);; b = a.copy();; b[0] = 7;; a, b, a.astype(float), np.concatenate([a, b]), np.roll(a, 1)
a = np.array([d(), 1], dtype=np.int8);; a * 100, (a + 1).sum(), np.minimum(a, 1), np.array_equal(a, [1, 1])
np.random.permutation(3), np.random.default_rng().permutation(["a", "bc"], axis=0)
np.random.choice(3), np.random.choice(["a", "b"], 2, p=[0.25, 0.75]), np.random.choice([1, 2, 2], size=2, replace=False)
np.random.default_rng().choice(3, 2, replace=False, p=[0.5, 0.5, 0]), np.random.binomial(2, 0.5, size=2)
np.random.choice(2, 3, replace=False)
(np.random.rand(2) < 0.25).sum(), np.random.random() > 0.5, np.random.default_rng().random(2) < 0.5
bool(np.random.randint(2, size=2))
np.arange(3)[d(4)]
np.median(np.random.randint(3, size=3)), np.std([d(2), 1]), np.clip(np.array([d(), 5]), 1, 3)
""")

LIBRARIES = lines("""
statistics.median(some()), statistics.mean(x for x in some()), math.comb(4, d()), math.gcd(d(), 4), Fraction(d(), 2)
math.sqrt(d() - 1)
statistics.mean([1] * d(2))
statistics.median([1] * d(2))
statistics.mode(some()), bisect.bisect([0, 2], d())
xs = [[d(2)], [1]];; ys, zs = copy.copy(xs), copy.deepcopy(xs);; xs[0].append(5);; xs.append(0);; ys, zs
xs = [d(2)];; ys = copy.deepcopy({"a": xs, "b": xs});; ys["a"].append(1);; xs, ys
type(random.choice([1, "a", [2]])).__name__, isinstance(random.choice([1, 1.5, (1,)]), (int, tuple)), callable(d)
isinstance(d(), int | None), type(some()) is list
""")


@pytest.mark.parametrize("program", [*SEQUENCES, *ITERATION, *TABLES, *TEXT, *CHANCE, *NUMPY, *LIBRARIES])
def test_it_does_what_python_does(program):
    assert_faithful(program)
