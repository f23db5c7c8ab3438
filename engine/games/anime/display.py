"""A d100 sheet, as sections to show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.games.anime import book
from engine.games.anime.checks import MORONIC, OTHER_SKILL_BASE
from engine.games.anime.gear import gear
from engine.games.anime.sheet import AnimeSheet, Worn
from engine.rules.screens import Section
from engine.rules.sheets import Reading, Unit
from engine.text.wording import count, number, signed


def skill_sections(sheet: AnimeSheet) -> list[Section]:
    def section(title: str, value: str, skills: Sequence[str], pool: str) -> Section:
        left = count(sheet.unspent(pool), "extra point" if pool == book.EXTRA else "point")
        rows = tuple((name, str(sheet.skill(name))) for name in skills)
        return Section(title, rows, value, f"{left} left" if sheet.unspent(pool) else "", is_traits=True, form=pool)

    others = [skill.name for skill in (*sheet.rules.skills_of(None), *sheet.write_ins)]
    return [
        *(
            section(name, str(sheet.attributes[name] or "–"), [each.name for each in sheet.rules.skills_of(name)], name)
            for name in book.SHARES
        ),
        section("Other Skills", "", others, book.EXTRA),
    ]


def sections(sheet: AnimeSheet) -> Sequence[Section]:
    weapon = gear.in_hand(sheet)
    strike = sheet.skill("Combat") + sheet.skill(weapon.skill)
    healed, hours = sheet.recovery
    equipment = [("Weapon", f"{weapon.name} ({weapon.damage} damage)")]
    equipment += [("Armour", _worn(sheet.armour, sheet.rules.armour))] if sheet.armour else []
    equipment += [("Shield", _worn(sheet.shield, sheet.rules.shields))] if sheet.shield else []
    equipment += [("XP", f"{sheet.xp:,}")]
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


def _worn(worn: Worn, listed: Mapping[str, book.Guard]) -> str:
    return f"{worn.name} ({worn.hp}/{listed[worn.name].hp} HP)" if worn.hp else f"{worn.name} (destroyed)"


def readings(sheet: AnimeSheet) -> Sequence[Reading]:
    weapon = gear.in_hand(sheet)
    slots = (("Armour", sheet.armour, sheet.rules.armour), ("Shield", sheet.shield, sheet.rules.shields))
    numbers = sheet.attributes | dict.fromkeys(sheet.rules.skills, 0) | sheet.skills
    numbers |= {name: sheet.unspent(pool) for name, pool in book.POOLS.items()}
    return [
        Reading(name="HP", value=sheet.hp, most=sheet.max_hp),
        Reading(name="Weapon", item=weapon.name, value=weapon.damage, unit=Unit.DAMAGE),
        *(Reading(name=slot, item=worn.name, value=worn.hp, most=of[worn.name].hp) for slot, worn, of in slots if worn),
        Reading(name="XP", value=sheet.xp, unit=Unit.EXPERIENCE),
        *(Reading(name=name, value=value) for name, value in numbers.items()),
    ]


def introduction(sheet: AnimeSheet) -> Sequence[Section]:
    scores = tuple((name, str(score)) for name, score in sheet.attributes.items())
    return [Section("HP", scores, f"{sheet.hp}/{sheet.max_hp}")]


def gains(sheet: AnimeSheet) -> Sequence[Section]:
    awards = [
        Section("Awarded" if each.points > 0 else "Taken back", value=count(abs(each.points), "point"), note=each.note)
        for each in reversed(sheet.awards)
    ]
    earlier = Section("Awarded earlier", value=count(sheet.earlier_awards, "point"))
    return [*awards, earlier] if sheet.earlier_awards else awards


def chart(sheet: AnimeSheet) -> Sequence[Sequence[str]]:
    bases = {**sheet.attributes, "Other Skills (0 is Difficult)": OTHER_SKILL_BASE}
    return [
        ["Roll 1d100 − skill below", MORONIC, *sheet.rules.shifts],
        *(
            [name, "no roll", *(number(base + shift) for shift in sheet.rules.shifts.values())]
            for name, base in bases.items()
        ),
    ]


def remarks(sheet: AnimeSheet) -> dict[str, list[str]]:
    return {"Skills of their own": [skill.name for skill in sheet.write_ins]}
