"""What a trait, or a pair of traits, is worth on a sheet: in a check, and where the sheet lists it."""

from collections.abc import Iterable

from engine.dice.rolling import Roller
from engine.dice.tree import names_in
from engine.errors import Refusal
from engine.games.custom.formulas import ATTRIBUTE, SKILL, VALUE, middle_face
from engine.games.custom.sheet import CustomSheet, cannot_work_out
from engine.games.custom.stats import SKILLS
from engine.rules.sheets import Trait
from engine.text.wording import number, signed


def numbers_for_check(sheet: CustomSheet, trait: Trait, names: Iterable[str] = ()) -> dict[str, int]:
    """Return the named numbers on the sheet, with `value`, `skill` and `attribute` for a check of this trait.

    A skill of someone else's own counts as 0.
    """
    stats, checked = sheet.stats, trait.names
    for name in checked:
        sheet = sheet.for_check_of(name)
    numbers = sheet.numbers([*names, *checked, *trait.basis])
    value = skill = 0
    for name in checked:
        if name not in stats:
            continue
        if name not in numbers:
            raise cannot_work_out(name)
        value += numbers[name]
        skill += numbers[name] if stats[name].kind == SKILLS else 0
    return numbers | {VALUE: value, SKILL: skill, ATTRIBUTE: sum(numbers[name] for name in trait.basis)}


def plain_value(sheet: CustomSheet, trait: Trait) -> int:
    """Return the trait's own number, or 0 if its formula fails."""
    try:
        return numbers_for_check(sheet, trait)[VALUE]
    except Refusal:
        return 0


def listed_value(sheet: CustomSheet, trait: Trait) -> str:
    """Write what the file's `listed` makes of a trait, or else its own number. It can lead with + or d."""
    formula = sheet.rules.listed
    if formula is None:
        return number(plain_value(sheet, trait))
    try:
        value = Roller(middle_face, numbers_for_check(sheet, trait, names_in(formula))).value(formula).total
    except (Refusal, KeyError):
        return "?"
    typed = sheet.rules.file.check.listed or ""
    if typed.startswith("d("):
        return f"d{value}"
    return signed(value) if typed.startswith("+") else number(value)


def on_the_sheet(sheet: CustomSheet, trait: Trait) -> str:
    """Write a trait's own number, and after it the listed one if that differs, such as "16 (+3)"."""
    own, listed = number(plain_value(sheet, trait)), listed_value(sheet, trait)
    return listed if listed.removeprefix("+") == own else f"{own} ({listed})"
