"""Spending skill points: each attribute's pool on its own four skills, and extra points on anything."""

from collections.abc import Sequence

from engine import limits
from engine.errors import Refusal, Unclear
from engine.games.anime import book
from engine.games.anime.sheet import MOST_WOUNDS, AnimeSheet, Award
from engine.games.common import added, without_zeros
from engine.games.creation_forms import NumberField, read_number_form
from engine.rules.house import SKILL
from engine.rules.screens import Form, TextField
from engine.rules.sheets import Trait, own_skill_name
from engine.text.amounts import Amount, is_plain, read_amounts
from engine.text.names import exact, key, matches, slip_of
from engine.text.parsing import within
from engine.text.wording import count, quoted

MOST_AWARDS = 200


def pools(sheet: AnimeSheet) -> Sequence[Form]:
    def form(pool: str) -> Form:
        if pool == book.EXTRA:
            text_fields = [extra_blank(sheet, dict.fromkeys((skill.name for skill in sheet.write_ins), 0))]
        else:
            text_fields = [TextField(f"Add to {name} (now {sheet.skill(name)})", "0") for name in book.SHARES[pool]]
        left = sheet.unspent(pool)
        return Form(pool, f"{pool} · {left}", f"{pool}: {count(left, 'point')} to spend", tuple(text_fields))

    return [form(pool) for pool in (*book.SHARES, book.EXTRA) if sheet.unspent(pool)]


def extra_blank(sheet: AnimeSheet, amounts: dict[str, int]) -> TextField:
    """One blank for all the skills there are, prefilled with the likeliest."""
    others = [each.name for each in book.OTHER_SKILLS] + [each.name for each in sheet.rules.house.of(SKILL)]
    likely = dict.fromkeys(("Hit Points", *others), 0) | amounts
    lines = "\n".join(str(Amount(name, amount, _needs_quotes(sheet, name))) for name, amount in likely.items())
    hint = "Any skill will do. A new name, such as Cooking 5, is written in."
    return TextField("One skill and its points on each line", lines, hint, multiline=True)


def read_pool(sheet: AnimeSheet, pool: str, values: Sequence[str]) -> dict[str, int]:
    """The points that a filled-in form puts on each skill."""
    if pool != book.EXTRA:
        skills_of_pool = book.SHARES[pool]
        typed = read_number_form(map(NumberField, skills_of_pool), values, skip_empty=True)
        return dict.fromkeys(skills_of_pool, 0) | typed
    amounts: dict[str, int] = {}
    skills = (*sheet.rules.skills.values(), *sheet.write_ins)
    entries = list(read_amounts(values[0], lambda name: bool(exact(name, skills))))
    for place, entry in enumerate(entries):
        try:
            name = skill_named(sheet, entry.name, entry.as_written)
        except Unclear as unclear:  # each answer is the whole list, with this line put right
            settled = {label: Amount(name, entry.amount, name == entry.name) for label, name in unclear.choices.items()}
            lists = {label: [*entries[:place], each, *entries[place + 1 :]] for label, each in settled.items()}
            raise Unclear(str(unclear), {label: "\n".join(map(str, each)) for label, each in lists.items()}) from None
        if entry.amount and amounts.get(name):
            raise Refusal(f"{name} is in the list twice. Give it one line.")
        amounts[name] = within(entry.amount, name) or amounts.get(name, 0)
        sheet = sheet.with_skills({name: sheet.skill(name)})
    return amounts


def _near_miss(sheet: AnimeSheet, typed: str) -> Trait | None:
    skills = list(sheet.rules.skills.values())
    return slip_of(typed, skills) or next(iter(matches(typed, skills)), None)


def _needs_quotes(sheet: AnimeSheet, name: str) -> bool:
    return name not in sheet.rules.skills and (not is_plain(name) or bool(_near_miss(sheet, name)))


def skill_named(sheet: AnimeSheet, typed: str, as_written: bool) -> str:
    """A skill that the sheet has, or else a new write-in. What may be a slip is neither, until its writer says."""
    if found := exact(typed, (*sheet.rules.skills.values(), *sheet.write_ins)):
        return found.name
    if key(typed) == "hp":
        return "Hit Points"
    if attribute := exact(typed, book.ATTRIBUTES):
        raise Refusal(f"{attribute.name} is an attribute, and points go on skills.")
    name, keep = own_skill_name(typed, book.TALLIES, len(sheet.write_ins)), {f"Keep {quoted(typed)}": typed}
    if not as_written and (near := _near_miss(sheet, typed)):
        raise Unclear(
            f"{quoted(typed)} looks like {near.name}. Is it that, or a new skill?", {near.name: near.name} | keep
        )
    if not as_written and not is_plain(typed):
        raise Unclear(f"I can't read {quoted(typed)} as one skill. If it is several, give each a line.", keep)
    return name


def require_points(pool: str, amounts: dict[str, int], available: int) -> None:
    if (total := sum(amounts.values())) > available:
        raise Refusal(
            f"That comes to {count(total, 'point')}, and {pool} has {available}. Take off {total - available}."
        )


def buy(sheet: AnimeSheet, amounts: dict[str, int]) -> AnimeSheet:
    return sheet.with_skills({name: within(sheet.skill(name) + amount, name) for name, amount in amounts.items()})


def spend(sheet: AnimeSheet, key: str, values: Sequence[str]) -> AnimeSheet:
    amounts = read_pool(sheet, key, values)
    require_points(key, amounts, sheet.unspent(key))
    spent = with_points(buy(sheet, amounts), key, -sum(amounts.values()))
    if sheet.hp:
        return spent
    # Buying Hit Points wakes nobody.
    return spent.but(wounds=min(MOST_WOUNDS, sheet.wounds + spent.max_hp - sheet.max_hp))


def with_points(sheet: AnimeSheet, pool: str, more: int) -> AnimeSheet:
    points = added(sheet.points, {pool: more})
    within(points[pool], f"{pool} points", -limits.LARGEST_NUMBER)
    return sheet.but(points=without_zeros(points))


def award(sheet: AnimeSheet, points: int, note: str) -> AnimeSheet:
    if not (points := max(points, -sheet.unspent(book.EXTRA))):
        raise Refusal("They have no extra points left to take back.")
    awards = (*sheet.awards, Award(points=points, note=note))
    earlier = sheet.earlier_awards + sum(each.points for each in awards[:-MOST_AWARDS])
    earlier = max(0, min(earlier, limits.LARGEST_NUMBER))
    return with_points(sheet, book.EXTRA, points).but(awards=awards[-MOST_AWARDS:], earlier_awards=earlier)


def unspent_awards(sheet: AnimeSheet) -> int:
    return sheet.unspent(book.EXTRA)
