"""Implements the `Points` protocol for the d100 game.

Each attribute's pool is spent on its own four skills, and extra points on any skill.
"""

from collections.abc import Sequence

from engine import limits
from engine.errors import Refusal, Unclear
from engine.games.anime import book
from engine.games.anime.sheet import MOST_WOUNDS, AnimeSheet, Award
from engine.games.common import add_amounts, without_zeros
from engine.games.creation_forms import NumberField, read_number_form
from engine.rules.house import SKILL
from engine.rules.screens import Form, TextField
from engine.rules.sheets import Trait, own_skill_name
from engine.text.amounts import Amount, is_plain, read_amounts
from engine.text.names import exact, key, matches, typo_of
from engine.text.parsing import within
from engine.text.wording import count, quoted

MOST_AWARDS = 200


def pools(sheet: AnimeSheet) -> Sequence[Form]:
    """Return a form for spending each pool of skill points that has any left."""
    forms = []
    for pool in (*book.SKILL_WEIGHTS, book.EXTRA):
        unspent = sheet.unspent(pool)
        if not unspent:
            continue
        if pool == book.EXTRA:
            fields = [extra_points_field(sheet, {skill.name: 0 for skill in sheet.write_ins})]
        else:
            fields = [TextField(f"Add to {name} (now {sheet.skill(name)})", "0") for name in book.SKILL_WEIGHTS[pool]]
        forms.append(Form(pool, f"{pool} · {unspent}", f"{pool}: {count(unspent, 'point')} to spend", tuple(fields)))
    return forms


def extra_points_field(sheet: AnimeSheet, amounts: dict[str, int]) -> TextField:
    """Make the text field for spending extra points, filled in with these amounts and the likeliest skills."""
    others = [skill.name for skill in book.OTHER_SKILLS] + [rule.name for rule in sheet.rules.house.of(SKILL)]
    likely = dict.fromkeys(("Hit Points", *others), 0) | amounts
    lines = "\n".join(str(Amount(name, amount, _needs_quotes(sheet, name))) for name, amount in likely.items())
    hint = "Any skill will do. A new name, such as Cooking 5, is written in."
    return TextField("One skill and its points on each line", lines, hint, multiline=True)


def read_pool(sheet: AnimeSheet, pool: str, values: Sequence[str]) -> dict[str, int]:
    """Return the points that a filled-in form puts on each skill."""
    if pool != book.EXTRA:
        skills_of_pool = book.SKILL_WEIGHTS[pool]
        typed = read_number_form(map(NumberField, skills_of_pool), values, skip_empty=True)
        return dict.fromkeys(skills_of_pool, 0) | typed
    amounts: dict[str, int] = {}
    skills = (*sheet.rules.skills.values(), *sheet.write_ins)
    entries = list(read_amounts(values[0], lambda name: bool(exact(name, skills))))
    for place, entry in enumerate(entries):
        try:
            name = skill_named(sheet, entry.name, entry.as_written)
        except Unclear as unclear:
            raise _ask_about_line(unclear, entries, place) from None
        if entry.amount and amounts.get(name):
            raise Refusal(f"{name} is in the list twice. Give it one line.")
        amounts[name] = within(entry.amount, name) or amounts.get(name, 0)
        sheet = sheet.with_skills({name: sheet.skill(name)})
    return amounts


def _ask_about_line(unclear: Unclear, entries: Sequence[Amount], index: int) -> Unclear:
    """Return the same question, where each choice is the whole list with this one line put right."""
    entry = entries[index]
    choices = {}
    for label, name in unclear.choices.items():
        corrected = Amount(name, entry.amount, name == entry.name)
        choices[label] = "\n".join(map(str, [*entries[:index], corrected, *entries[index + 1 :]]))
    return Unclear(str(unclear), choices)


def _near_miss(sheet: AnimeSheet, typed: str) -> Trait | None:
    """Return the listed skill that this may be a typo or a shortening of."""
    skills = list(sheet.rules.skills.values())
    return typo_of(typed, skills) or next(iter(matches(typed, skills)), None)


def _needs_quotes(sheet: AnimeSheet, name: str) -> bool:
    """Return whether a player's own skill must be quoted in a list, so as not to be read as a typo or several."""
    return name not in sheet.rules.skills and (not is_plain(name) or bool(_near_miss(sheet, name)))


def skill_named(sheet: AnimeSheet, typed: str, as_written: bool) -> str:
    """Return the name of the skill that was typed, which may be a new write-in.

    If it looks like a typo, ask, unless it is meant `as_written`.
    """
    if found := exact(typed, (*sheet.rules.skills.values(), *sheet.write_ins)):
        return found.name
    if key(typed) == "hp":
        return "Hit Points"
    if attribute := exact(typed, book.ATTRIBUTES):
        raise Refusal(f"{attribute.name} is an attribute, and points go on skills.")
    name = own_skill_name(typed, book.OTHER_NUMBERS, len(sheet.write_ins))
    keep = {f"Keep {quoted(typed)}": typed}
    if not as_written and (near := _near_miss(sheet, typed)):
        raise Unclear(
            f"{quoted(typed)} looks like {near.name}. Is it that, or a new skill?", {near.name: near.name} | keep
        )
    if not as_written and not is_plain(typed):
        raise Unclear(f"I can't read {quoted(typed)} as one skill. If it is several, give each a line.", keep)
    return name


def require_points(pool: str, amounts: dict[str, int], available: int) -> None:
    """Refuse amounts that come to more points than the pool has."""
    if (total := sum(amounts.values())) > available:
        raise Refusal(
            f"That comes to {count(total, 'point')}, and {pool} has {available}. Take off {total - available}."
        )


def buy(sheet: AnimeSheet, amounts: dict[str, int]) -> AnimeSheet:
    """Return the sheet with these amounts added to its skills. No pool is charged."""
    return sheet.with_skills({name: within(sheet.skill(name) + amount, name) for name, amount in amounts.items()})


def spend(sheet: AnimeSheet, key: str, values: Sequence[str]) -> AnimeSheet:
    """Return the sheet with skill points spent as typed into the form for the pool named by `key`."""
    amounts = read_pool(sheet, key, values)
    require_points(key, amounts, sheet.unspent(key))
    spent = with_points(buy(sheet, amounts), key, -sum(amounts.values()))
    if sheet.hp:
        return spent
    # Buying Hit Points wakes nobody.
    return spent.but(wounds=min(MOST_WOUNDS, sheet.wounds + spent.max_hp - sheet.max_hp))


def with_points(sheet: AnimeSheet, pool: str, more: int) -> AnimeSheet:
    """Return the sheet with a pool's points moved by this amount."""
    points = add_amounts(sheet.points, {pool: more})
    within(points[pool], f"{pool} points", -limits.LARGEST_NUMBER)
    return sheet.but(points=without_zeros(points))


def award(sheet: AnimeSheet, points: int, note: str) -> AnimeSheet:
    """Return the sheet with extra skill points awarded and noted. A negative number takes back unspent ones."""
    points = max(points, -sheet.unspent(book.EXTRA))
    if not points:
        raise Refusal("They have no extra points left to take back.")
    awards = (*sheet.awards, Award(points=points, note=note))
    earlier = sheet.earlier_awards + sum(award.points for award in awards[:-MOST_AWARDS])
    earlier = max(0, min(earlier, limits.LARGEST_NUMBER))
    return with_points(sheet, book.EXTRA, points).but(awards=awards[-MOST_AWARDS:], earlier_awards=earlier)


def unspent_awards(sheet: AnimeSheet) -> int:
    """Return the extra skill points, which awards go into, that are left to spend."""
    return sheet.unspent(book.EXTRA)
