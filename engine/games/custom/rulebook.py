"""A custom game's rules, built from its file."""

import hashlib
from collections.abc import Sequence

from engine.dice.reading import read_stored, starts_with_dice
from engine.dice.rolls import Difficulty
from engine.dice.tree import Bracketed, Node, Operation, Pool, is_comparison
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.classes import read_classes
from engine.games.custom.creation_rules import CreationRules
from engine.games.custom.former_names import DIFFICULTIES, FIELDS, NPCS, WEAPONS, FormerAliases
from engine.games.custom.formulas import ATTRIBUTE, MODIFIER, SKILL, VALUE, Formulas, at
from engine.games.custom.hits import read_hit
from engine.games.custom.mistakes import checking
from engine.games.custom.play_rules import PlayRules
from engine.games.custom.roll_rules import RollRules
from engine.games.custom.secrecy import Sources
from engine.games.custom.stats import ON_THE_SHEET, Stats, require_name
from engine.games.custom.weapon_rules import WeaponReader
from engine.rules.game import FormerNames
from engine.rules.plans import Level
from engine.text.names import Named, exact, key
from engine.text.parsing import read_number
from engine.text.wording import number

_FIGHT_FORMULAS = ("initiative", "defence", "armour", "recovery", "down")


def digest_of(text: str) -> str:
    """Return the hash that identifies one version of a game file."""
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=16).hexdigest()


class Rulebook:
    """A custom game's rules. Building one parses every formula, and refuses a file whose parts do not fit together.

    Each heading of the file has its own reader, which declares its names before any formula that uses them is read.
    """

    def __init__(self, file: file_schema.GameFile, digest: str, former_names: FormerNames = ()) -> None:
        self.file = file
        self.digest = digest
        self.former_names = former_names
        former = FormerAliases(file, former_names)
        self._formulas = Formulas()
        self._sources: dict[RollRules, Sources] = {}
        self.stats = Stats(file, self._formulas, former)
        self.traits = self.stats.traits
        self.pairs_traits = file.check.traits > 1
        self.fields = [former.added_to(field, FIELDS) for field in self._read_fields()]
        self.switches = tuple(Named(name, entry.about, entry.aliases) for name, entry in file.switches.items())
        self.play = PlayRules(file, self.stats, self._formulas)
        self.check = self.play.check

        self.difficulty_values = {name: entry.value for name, entry in file.difficulties.items()}
        self.levels = [former.added_to(level, DIFFICULTIES) for level in self._read_difficulties()]
        self.default = self._read_default_difficulty()
        self.creation_rules = CreationRules(file, self.stats, self._formulas)
        self.fight = {name: self._sheet_formula("fight", name, getattr(file.fight, name)) for name in _FIGHT_FORMULAS}
        with at("fight", "down"):
            self.stats.check_quick(self.fight["down"])
        self.hit = read_hit(file, self.stats, self._formulas)
        self.classes = read_classes(file, self.stats, self._formulas)
        self.listed = self._read_listed()
        weapons = WeaponReader(file, self.stats, self._formulas, self.play.known_after_dice)
        listed = weapons.read(("weapons",), file.weapons)
        self.weapons = {name: former.added_to(weapon, WEAPONS) for name, weapon in listed.items()}
        self.npc_attacks = [former.added_to(attacks, NPCS) for attacks in weapons.read_npc_attacks()]
        self.rolls = {name: self._saved_roll(name, entry.formula) for name, entry in file.rolls.items()}

    @property
    def help(self) -> int:
        """What a helper's success adds to the modifier, or 0 if the game has no helping."""
        if MODIFIER not in self.check.uses:
            return 0
        return 1 if self.file.check.help is None else self.file.check.help

    def has_name(self, name: str) -> bool:
        """Return whether formulas know this name."""
        return key(name) in self._formulas.names

    def rules_of(self, action: str) -> RollRules:
        """Return the lines and outcomes of the named action or, for no name, of a plain check."""
        if action and action not in self.play.actions:
            raise Refusal(f"{self.file.name} has no action called {action} now.")
        return self.play.actions[action].rules if action else self.check

    def sources(self, rules: RollRules) -> Sources:
        """Return where a roll's lines come from. Other games may share the rules, so this is not kept with them."""
        if rules not in self._sources:
            self._sources[rules] = Sources(self.stats, rules.lines)
        return self._sources[rules]

    def _read_difficulties(self) -> list[Level]:
        """Return the file's [difficulties] as choices to pick, reporting any name that is taken."""
        levels: list[Level] = []
        for name, entry in self.file.difficulties.items():
            with checking("difficulties", name):
                _require_new_name(name, entry, (*levels, *self.switches))
            about = f"{number(entry.value)}: {entry.about}" if entry.about else number(entry.value)
            levels.append(Level(name, about, entry.aliases))
        return levels

    def _read_default_difficulty(self) -> Difficulty:
        typed = self.file.check.default or next(iter(self.difficulty_values), "")
        if typed:
            with checking("check", "default"):
                if not exact(typed, self.levels) and not typed[0].isalpha():
                    return numbered(typed)
                name = require_name(typed, self.levels, "a number, or a name under [difficulties]")
                return Difficulty(name=name, value=self.difficulty_values[name])
        return Difficulty(name="", value=0)

    def _sheet_formula(self, heading: str, name: str, typed: str | None) -> Node | None:
        """Parse a formula that can use only the names on the sheet."""
        may_roll = heading != "fight" or name not in ("recovery", "down")
        with at(heading, name):
            return None if typed is None else self._formulas.read(typed, self.stats, ON_THE_SHEET, may_roll)

    def _read_listed(self) -> Node | None:
        """Parse the file's `listed`, the formula for the number shown beside each trait, if it has one."""
        if (typed := self.file.check.listed) is None:
            return None
        with at("check", "listed"):
            usable, rule = {*self.stats, VALUE, SKILL, ATTRIBUTE}, f"{ON_THE_SHEET}, value, skill and attribute"
            without_prefix = typed[1:] if typed.startswith(("+", "d(")) else typed
            formula = self._formulas.read(without_prefix, usable, rule, dice=False)
            self.stats.check_quick(formula)
        return formula

    def _read_fields(self) -> list[Named]:
        """Return the file's [fields], which are texts that a player writes, reporting any repeated name."""
        fields: list[Named] = []
        for name, entry in self.file.fields.items():
            with checking("fields", name):
                _require_new_name(name, entry, fields)
            fields.append(Named(name, entry.about, entry.aliases))
        return fields

    def _saved_roll(self, name: str, typed: str) -> str:
        """Parse a saved roll, and return it as a player would type it.

        A bare pool before a comparison gets brackets, or it could be read as a count of successes.
        """
        node = self._sheet_formula("rolls", name, typed) or 0
        if isinstance(node, Operation) and is_comparison(node) and isinstance(node.left, Pool):
            node = Operation(Bracketed(node.left), node.symbol, node.right)
        with checking("rolls", name):
            if starts_with_dice(name) or key(name).isdecimal():
                raise Refusal("That name would be read as dice. Give the roll another.")
            request = read_stored(str(node), dict.fromkeys((*self.stats, *self._formulas.names), 1))
            if request.label:
                raise Refusal("A saved roll is dice and sums, with at most one comparison.")
        return str(node)


def _require_new_name(name: str, entry: file_schema.NamedEntry, others: Sequence[Named]) -> None:
    """Refuse an entry whose name or alias is already that of one of the others."""
    for spelling in (name, *entry.aliases):
        if other := exact(spelling, others):
            raise Refusal(f"{other.name} has that name already. Give one of them another.")


def numbered(typed: str) -> Difficulty:
    """Return the difficulty that a typed number stands for."""
    return Difficulty(name="vs", value=read_number(typed, "A difficulty", -1_000_000), numbered=True)
