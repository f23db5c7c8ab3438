"""The weapons in a game file: those under [weapons], and each NPC's own attacks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from engine.dice.tree import Node
from engine.games.custom import file_schema
from engine.games.custom.former_names import npc_aliases
from engine.games.custom.formulas import Formulas, at
from engine.games.custom.mistakes import checking
from engine.games.custom.sharing import shared
from engine.games.custom.stats import ON_THE_SHEET, Stats, require_trait
from engine.text.file_errors import Path
from engine.text.names import Named, key

ATTACKS = "attacks"


@dataclass(frozen=True, kw_only=True)
class WeaponRule(Named):
    """A weapon, or one of an NPC's attacks."""

    skill: str  # empty for one that always hits
    damage: Node
    when: Node | None  # it can be used only while this holds


@dataclass(frozen=True, kw_only=True)
class NpcAttacks(Named):
    """The attacks of one entry under [npcs], by name, under that entry's name and aliases."""

    weapons: Mapping[str, WeaponRule]


@dataclass(frozen=True)
class WeaponReader:
    """Parses weapons' formulas. `known_after_dice` has the names that the damage of one with a skill can use."""

    file: file_schema.GameFile
    stats: Stats
    formulas: Formulas
    known_after_dice: Collection[str]

    def read(self, path: Path, entries: Mapping[str, file_schema.Weapon]) -> dict[str, WeaponRule]:
        """Return the weapons that are listed at this place in the file."""
        return {name: shared(self._weapon((*path, name), name, entry), *path, name) for name, entry in entries.items()}

    def read_npc_attacks(self) -> list[NpcAttacks]:
        """Return the attacks of each NPC that has any. A number on the sheet called Attacks wins over the key."""
        found = []
        for name, given in self.file.npcs.items():
            values = {key(typed): value for typed, value in given.items()}
            if ATTACKS not in values or (self.stats.with_key(ATTACKS) and not isinstance(values[ATTACKS], dict)):
                continue
            with at("npcs", name):
                entries = file_schema.read_table(file_schema.Attacks, {ATTACKS: values[ATTACKS]}).attacks
            if entries:
                weapons = self.read(("npcs", name, ATTACKS), entries)
                found.append(NpcAttacks(name, "", npc_aliases(given), weapons=weapons))
        return found

    def _weapon(self, path: Path, name: str, given: file_schema.Weapon) -> WeaponRule:
        """Parse the skill, damage and condition of the weapon at this place in a game file."""
        skill = ""
        with checking(*path, "skill"):
            skill = require_trait(given.skill, self.stats, self.file.check.traits > 1).name if given.skill else ""
        with at(*path, "damage"):
            usable = self.known_after_dice if given.skill else self.stats
            damage = self.formulas.read(given.damage, usable, f"{ON_THE_SHEET}, and with a skill those of its check")
        with at(*path, "when"):
            when = None if given.when is None else self.formulas.read(given.when, self.stats, ON_THE_SHEET, dice=False)
            self.stats.check_quick(when)
        return WeaponRule(name, given.about, given.aliases, skill=skill, damage=damage, when=when)
