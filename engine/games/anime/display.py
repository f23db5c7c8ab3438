"""Implements the `Display` protocol for the d100 game."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.games.anime import book
from engine.games.anime.checks import MORONIC, OTHER_SKILL_BASE
from engine.games.anime.gear import gear
from engine.games.anime.sheet import AnimeSheet, WornItem
from engine.rules.screens import Section
from engine.rules.sheets import SheetValue, Trait, Unit
from engine.text.wording import count, number, signed


def skill_sections(sheet: AnimeSheet) -> list[Section]:
    """Return a section for each attribute's skills, and one for the Other Skills."""
    sections = []
    for attribute in book.SKILL_WEIGHTS:
        score = str(sheet.attributes[attribute] or "–")
        sections.append(_pool_section(sheet, attribute, attribute, score, sheet.rules.skills_of(attribute)))
    other_skills = [*sheet.rules.skills_of(None), *sheet.write_ins]
    return [*sections, _pool_section(sheet, book.EXTRA, "Other Skills", "", other_skills)]


def _pool_section(sheet: AnimeSheet, pool: str, title: str, value: str, skills: Sequence[Trait]) -> Section:
    """Return a sheet's section that lists these skills, noting any points left in the pool that buys them."""
    rows = tuple((skill.name, str(sheet.skill(skill.name))) for skill in skills)
    note = ""
    if unspent := sheet.unspent(pool):
        note = f"{count(unspent, 'extra point' if pool == book.EXTRA else 'point')} left"
    return Section(title, rows, value, note, is_traits=True, form=pool)


def sections(sheet: AnimeSheet) -> Sequence[Section]:
    """Return the whole d100 sheet as sections to draw: HP and gear, skills, derived numbers and unspent points."""
    weapon = gear.in_hand(sheet)
    strike = sheet.skill("Combat") + sheet.skill(weapon.skill)
    healed, hours = sheet.recovery
    equipment = [("Weapon", f"{weapon.name} ({weapon.damage} damage)")]
    if sheet.armour:
        equipment.append(("Armour", _describe_worn(sheet.armour, sheet.rules.armour)))
    if sheet.shield:
        equipment.append(("Shield", _describe_worn(sheet.shield, sheet.rules.shields)))
    equipment.append(("XP", f"{sheet.xp:,}"))
    fighting = (
        ("Strike", signed(strike)),
        ("Parry", signed(strike + sheet.shield_bonus)),
        ("Dodge", signed(sheet.skill("Acrobatics"))),
        ("Damage dealt", signed(sheet.damage_bonus)),
        ("Damage taken", f"−{sheet.toughness_bonus}" if sheet.toughness_bonus else "in full"),
    )
    body = (
        ("Speed", f"{sheet.speed} km/h"),
        ("Jump height", f"{sheet.skill('Jump')} ft"),
        ("Held breath", count(sheet.skill("Swim"), "round")),
        ("Heals", f"{healed} HP {'an hour' if hours == 1 else 'every 2 hours'}"),
        ("Extra languages", str(sheet.skill("Languages") // 4)),
    )
    unspent = tuple((name, str(sheet.unspent(pool))) for name, pool in book.POOLS.items() if sheet.unspent(pool))
    return [
        Section("HP", tuple(equipment), f"{sheet.hp}/{sheet.max_hp}", "" if sheet.hp else "unconscious"),
        *(replace(section, note="") for section in skill_sections(sheet)),
        Section("In a fight", fighting),
        Section("Body and mind", body),
        *([Section("Left to spend", unspent)] if unspent else []),
    ]


def _describe_worn(worn: WornItem, listed: Mapping[str, book.Protection]) -> str:
    """Write the name of armour or a shield, with its HP left or the word "destroyed"."""
    return f"{worn.name} ({worn.hp}/{listed[worn.name].hp} HP)" if worn.hp else f"{worn.name} (destroyed)"


def readings(sheet: AnimeSheet) -> Sequence[SheetValue]:
    """Return every value on the sheet that the log should mention if it changes."""
    weapon = gear.in_hand(sheet)
    slots = (("Armour", sheet.armour, sheet.rules.armour), ("Shield", sheet.shield, sheet.rules.shields))
    numbers = sheet.attributes | dict.fromkeys(sheet.rules.skills, 0) | sheet.skills
    numbers |= {name: sheet.unspent(pool) for name, pool in book.POOLS.items()}
    return [
        SheetValue(name="HP", value=sheet.hp, most=sheet.max_hp),
        SheetValue(name="Weapon", item=weapon.name, value=weapon.damage, unit=Unit.DAMAGE),
        *(
            SheetValue(name=slot, item=worn.name, value=worn.hp, most=listed[worn.name].hp)
            for slot, worn, listed in slots
            if worn
        ),
        SheetValue(name="XP", value=sheet.xp, unit=Unit.EXPERIENCE),
        *(SheetValue(name=name, value=value) for name, value in numbers.items()),
    ]


def introduction(sheet: AnimeSheet) -> Sequence[Section]:
    """Return what the table is shown of a new character: HP and attributes."""
    scores = tuple((name, str(score)) for name, score in sheet.attributes.items())
    return [Section("HP", scores, f"{sheet.hp}/{sheet.max_hp}")]


def gains(sheet: AnimeSheet) -> Sequence[Section]:
    """Return a section for each award of skill points, newest first."""
    awards = [
        Section(
            "Awarded" if award.points > 0 else "Taken back", value=count(abs(award.points), "point"), note=award.note
        )
        for award in reversed(sheet.awards)
    ]
    earlier = Section("Awarded earlier", value=count(sheet.earlier_awards, "point"))
    return [*awards, earlier] if sheet.earlier_awards else awards


def chart(sheet: AnimeSheet) -> Sequence[Sequence[str]]:
    """Return the rows of a printed sheet's chart: each attribute's target at each difficulty, under headings."""
    bases = {**sheet.attributes, "Other Skills (0 is Difficult)": OTHER_SKILL_BASE}
    return [
        ["Roll 1d100 − skill below", MORONIC, *sheet.rules.shifts],
        *(
            [name, "no roll", *(number(base + shift) for shift in sheet.rules.shifts.values())]
            for name, base in bases.items()
        ),
    ]


def remarks(sheet: AnimeSheet) -> dict[str, list[str]]:
    """Return what a GM should know about an imported sheet: the skills that its player added."""
    return {"Skills of their own": [skill.name for skill in sheet.write_ins]}
