"""Random expressions, and their odds by trying every way that the dice can fall."""

from collections import defaultdict

from engine.dice.rolling import Roller

NUMBERS = {"Cool": 2, "Small Boats": -1}
_COMPARISONS = ["<", "<=", ">", ">=", "=", "!="]


def random_pool(rng):
    """Return the notation of a small pool with random suffixes."""
    count = rng.choice(["1", "2", "2", "3", "(cool)", "(1d2)", "(small_boats)"])
    sides = rng.choice(["2", "3", "4", "F", "(1d2+2)"])
    text = f"{count}d{sides}"
    suffixes = [
        ["ro1", "ro>2", "rr1", "ir1", "ro<(cool)", "ro(1d2)"],
        ["!", "!!", "!1", "ie3", "!o", "!o>1", "!>(cool)"],
        ["min2", "max2", "max(cool)"],
        ["kh1", "kl2", "dl1", "dh1", "kh2", "kh(cool)", "dl(1d2)", "kl(small_boats)"],
        ["s"],
    ]
    text += "".join(rng.choice(kind) for kind in suffixes if rng.random() < 0.25)
    if rng.random() < 0.2:
        text += rng.choice(["t2", "t3f1", "t<2", "t=2f>2", "t2ds3", "t(1d2)f(cool)"])
    return text


def random_formula(rng, depth=2, names=("cool", "small_boats")):
    """Return a random formula that is nested up to this depth."""

    def part():
        return random_formula(rng, depth - 1, names)

    def atom():
        return rng.choice([str(rng.randint(0, 5)), rng.choice(names)])

    if not depth:
        return random_pool(rng) if rng.random() < 0.5 else atom()
    return rng.choice(
        [
            lambda: f"{part()} {rng.choice('+-*')} {part()}",
            lambda: f"-({part()}) / {rng.randint(1, 3)}",
            lambda: f"(({part()}) {rng.choice([*_COMPARISONS, 'and', 'or'])} ({part()}))",
            lambda: f"(not {part()})",
            lambda: f"{rng.choice(['min', 'max'])}({part()}, {part()})",
            lambda: f"{rng.choice(['abs', 'highest', 'lowest'])}({part()})",
            lambda: f"if({part()}, {part()}, {part()})",
            lambda: f"count({part()} {rng.choice(_COMPARISONS)} {atom()})",
            lambda: f"({part()}) * {rng.choice(['1.5', '(2/3)', '-0.25'])}",
            lambda: f"{rng.choice(['floor', 'ceil', 'round'])}({random_pool(rng)} / 2 - {atom()} / (1d2 + 1))",
            part,
        ]
    )()


class _OutOfFaces(Exception):
    """The roll needs one more die than has been chosen. The argument is its number of sides."""


def brute_force(node, lines=(), most_rolls=3000):
    """Return the chance of each total, by trying the shortest rolls first, and the chance left unexplored."""
    chances = defaultdict(float)
    queue = [((), 1.0)]  # the faces so far, and their chance
    for _ in range(most_rolls):
        if not queue:
            break
        faces, chance = queue.pop(0)
        remaining = iter(faces)

        def dice(sides, remaining=remaining):
            if (face := next(remaining, None)) is None:
                raise _OutOfFaces(sides)
            return face

        try:
            roller = Roller(dice, NUMBERS)
            for name, line in lines:
                roller.held[name] = roller.value(line)
            chances[roller.value(node).total] += chance
        except _OutOfFaces as needed:
            [sides] = needed.args
            queue += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
    return chances, sum(chance for _, chance in queue)
