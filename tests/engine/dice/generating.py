"""Random expressions, and their odds by trying every way that the dice can fall."""

from collections import defaultdict

from engine.dice.rolling import Roller

NUMBERS = {"Cool": 2, "Small Boats": -1}
_COMPARISONS = ["<", "<=", ">", ">=", "=", "!="]


def pool(rng):
    text = (
        rng.choice(["1", "2", "2", "3", "(cool)", "(1d2)", "(small_boats)"])
        + "d"
        + rng.choice(["2", "3", "4", "F", "(1d2+2)"])
    )
    suffixes = [
        ["ro1", "ro>2", "rr1", "ir1", "ro<(cool)", "ro(1d2)"],
        ["!", "!!", "!1", "ie3", "!o", "!o>1", "!>(cool)"],
        ["min2", "max2", "max(cool)"],
        ["kh1", "kl2", "dl1", "dh1", "kh2", "kh(cool)", "dl(1d2)", "kl(small_boats)"],
        ["s"],
    ]
    text += "".join(rng.choice(kind) for kind in suffixes if rng.random() < 0.25)
    return text + (rng.choice(["t2", "t3f1", "t<2", "t=2f>2", "t2ds3", "t(1d2)f(cool)"]) if rng.random() < 0.2 else "")


def formula(rng, depth=2, names=("cool", "small_boats")):
    def part():
        return formula(rng, depth - 1, names)

    def atom():
        return rng.choice([str(rng.randint(0, 5)), rng.choice(names)])

    if not depth:
        return pool(rng) if rng.random() < 0.5 else atom()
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
            lambda: f"{rng.choice(['floor', 'ceil', 'round'])}({pool(rng)} / 2 - {atom()} / (1d2 + 1))",
            part,
        ]
    )()


class _NeedsAnother(Exception):
    pass


def brute_force(node, lines=(), most_rolls=3000):
    """The chance of each total, and the chance that is left unexplored. The likeliest rolls are tried first."""
    chances, waiting = defaultdict(float), [((), 1.0)]
    for _ in range(most_rolls):
        if not waiting:
            break
        faces, chance = waiting.pop(0)
        rest = iter(faces)

        def dice(sides, rest=rest):
            if (face := next(rest, None)) is None:
                raise _NeedsAnother(sides)
            return face

        try:
            roller = Roller(dice, NUMBERS)
            for name, line in lines:
                roller.held[name] = roller.value(line)
            chances[roller.value(node).total] += chance
        except _NeedsAnother as needed:
            [sides] = needed.args
            waiting += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
    return chances, sum(chance for _, chance in waiting)
