"""A character's sheet in a custom game."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import not_
from typing import Self

from pydantic import Field

from engine import limits
from engine.dice.consequences import NewEffect
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice
from engine.dice.tree import Node, names_in
from engine.errors import Refusal
from engine.games.custom.formulas import middle_face
from engine.games.custom.rekeying import rekeyed_parts
from engine.games.custom.stats import (
    ATTRIBUTES,
    CLASSES,
    COUNTERS,
    DERIVED,
    MOST_COUNTER_DICE,
    PARTY,
    SKILLS,
    Stat,
    Stats,
)
from engine.games.custom.weapon_rules import WeaponRule
from engine.rules.fighting import Armed
from engine.rules.sheets import Count, SheetValue, sheet_value
from engine.text.names import Named, exact, key

_MOST_REMEMBERED = 8  # about as many as one check asks for


class CustomSheet(Armed):
    """A sheet that keeps every value that it was ever given, whether or not the game's file still names it.

    Values are stored under `key(name)`, so that respelling a name in the file moves nothing.

    The party's counters are read and set like any other number, with `numbers`, `counters` and `with_values`. They are
    not stored here: recording a change to the sheet moves them on the party. See `engine.journal.party_counters`.
    """

    __slots__ = ("_remembered",)  # the latest results of `numbers`. A changed copy starts with none

    HANDED_OVER = (
        *Armed.HANDED_OVER,
        "values",
        "tops",
        "fixed",
        "points",
        "wounds",
        "rested",
        "class_key",
        "own_skills",
        "ticks",
    )

    weapon: str = ""  # empty for the file's first, or for all of an NPC's own attacks
    values: dict[str, int] = {}  # health may be below 0: overkill is remembered until healing
    tops: dict[str, int] = {}  # counters' maximums that were rolled
    fixed: dict[str, int] = {}  # in place of a formula, as a template gave it
    points: int = 0  # for skills, unspent
    wounds: int = 0  # in a game with no health
    rested: int = 0  # minutes toward the next day of healing
    class_key: str = Field(default="", exclude_if=not_)
    texts: dict[str, tuple[str, ...]] = Field(default={}, exclude_if=not_)  # the lines in each of the file's [fields]
    own_skills: dict[str, str] = Field(default={}, exclude_if=not_)  # each one's attribute, by name
    ticks: dict[str, int] = Field(default={}, exclude_if=not_)  # 1 for each skill that is ticked
    attacks_of: str = Field(default="", exclude_if=not_)  # the key of the entry under [npcs] whose attacks it has
    bonuses: dict[str, int] = Field(default={}, exclude=True)  # from its character's effects, by name; never stored
    party: Mapping[str, int] = Field(default={}, exclude=True)  # the party's counters, by key; never stored
    party_moves: dict[str, int] = Field(default={}, exclude=True)  # amounts that are yet to be recorded, by name

    @property
    def stats(self) -> Stats:
        """The game's stats, with any skills of the player's own."""
        stats: Stats = self.rules.stats
        if self.own_skills and self.rules.file.creation.own_skills:
            return stats.with_own_skills(self.own_skills)
        return stats

    @property
    def chosen_class(self) -> Stat | None:
        """Its class, unless it has none or that has left the file."""
        stat = self.stats.with_key(self.class_key) if self.class_key else None
        return stat if stat and stat.kind == CLASSES else None

    def text_fields(self) -> list[tuple[Named, tuple[str, ...]]]:
        """Return each of the file's [fields], which a player writes in, with the lines that it holds."""
        return [(field, self.texts.get(self._text_key(field), ())) for field in self.rules.fields]

    def _text_key(self, field: Named) -> str:
        """Return the key that a text field is stored under, which may be an alias's, or else its name's key."""
        return next((name for name in field.keys if name in self.texts), field.keys[0])

    def with_text(self, name: str, lines: tuple[str, ...]) -> Self:
        """Return the sheet with the named text field holding these lines, or cleared if there are none."""
        field = next(field for field in self.rules.fields if field.name == name)
        texts = {other: text for other, text in self.texts.items() if other != self._text_key(field)}
        return self.but(texts=texts | {field.keys[0]: lines} if lines else texts)

    def without_npc_secrets(self) -> Self:
        """Return the sheet without an NPC's own attacks, which a player may not be handed."""
        if not self.attacks_of:
            return self
        is_made_up = any(weapon.name == self.weapon for weapon in self.made_weapons)
        keeps_weapon = is_made_up or exact(self.weapon, self.rules.weapons.values())
        return self.but(attacks_of="", weapon=self.weapon if keeps_weapon else "")

    @property
    def ticked_skills(self) -> list[str]:
        skills = self.stats.of_kind(SKILLS) if self.ticks else ()
        return [stat.name for stat in skills if stored_value(self.ticks, stat)]

    def has_tick(self, names: Iterable[str]) -> bool:
        """Return whether any of these traits is ticked."""
        stats = (self.stats[name] for name in names if name in self.stats)
        return bool(self.ticks) and any(stored_value(self.ticks, stat) for stat in stats)

    def with_ticks(self, ticks: Mapping[str, bool]) -> Self:
        """Return the sheet with these skills ticked or unticked, less any that it no longer has."""
        stored = self.with_values({name: int(ticks[name]) for name in ticks if name in self.stats}, "ticks").ticks
        return self.but(ticks={name: 1 for name in stored if stored[name]})

    def with_tick_moved(self, skill: str, new_name: str) -> Self:
        """Return the sheet with a skill's tick, the mark that it may improve, moved to the skill's new name."""
        return self.but(ticks={key(new_name) if name == key(skill) else name: 1 for name in self.ticks})

    def holds(self, condition: Node | None) -> bool:
        """Return whether a formula on the sheet is true. No formula is true, and one that fails is false."""
        if condition is None:
            return True
        try:
            return bool(Roller(middle_face, self.numbers(names_in(condition))).value(condition).total)
        except (Refusal, KeyError):
            return False

    def count_field(self, path: tuple[str, ...]) -> str | None:
        """Return "" if `path` holds a number that changes by amounts, such as a counter, and otherwise None."""
        match path:
            case ("wounds" | "points",):
                return ""
            case ("values", stored_key):
                stat = self.stats.with_key(stored_key)
                return "" if stat and stat.kind in (SKILLS, COUNTERS) else None
        return None

    def is_out_of_range(self, path: tuple[str, ...]) -> bool:
        """Return whether a skill or a counter holds more or less than it shows. Overkill does not count."""
        stat = self.stats.with_key(path[-1]) if path[0] == "values" and path[-1] in self.values else None
        if stat is None or stat.kind not in (SKILLS, COUNTERS):
            return False
        held, shown = self.values[path[-1]], self.numbers([stat.name])[stat.name]
        return held > shown or (held < shown and stat is not self.stats.health)

    def hit_dependents(self, path: tuple[str, ...]) -> Collection[tuple[str, ...]]:
        """Return the paths of the other values whose change by the file's `hit` uses the counter at `path`."""
        stat = self.stats.with_key(path[-1]) if path[0] == "values" else None
        if self.rules.hit is None or stat is None or stat.kind != COUNTERS:
            return ()
        formulas = {**self.rules.hit.change, **self.rules.hit.set}
        names = [name for name, formula in formulas.items() if name != stat.name and stat.name in names_in(formula)]
        return [self.current_path(("values", key(name))) for name in names]

    def current_path(self, path: tuple[str, ...]) -> tuple[str, ...]:
        """Return where the value once stored at `path` is stored now, since its entry may have been renamed."""
        match path:
            case ("values" | "tops" | "fixed" | "ticks" as part, old_key) if stat := self.stats.with_key(old_key):
                keys = stat.trait.keys
                return part, next((key for key in keys if key in getattr(self, part)), keys[0])
            case ("texts", old_key) if field := exact(old_key, self.rules.fields):
                return "texts", self._text_key(field)
        return path

    def counts(self) -> Iterator[Count]:
        """Yield each stored number that changes by amounts, such as a counter, with its allowed range."""
        yield Count("Damage taken", self.wounds)
        yield Count("Skill points", self.points)
        tops = {counter.name: counter.most for counter in self.counters() if counter.most is not None}
        for stat in self.stats.listed:
            value = stored_value(self.values, stat)
            if value is not None and stat.kind in (SKILLS, COUNTERS):
                low = -limits.LARGEST_NUMBER if stat is self.stats.health else stat.low
                yield Count(stat.name, value, low, tops.get(stat.name, stat.high))

    def with_stored_values(self, other: Self, paths: Collection[tuple[str, ...]]) -> Self:
        """Return the sheet with the other sheet's stored values at these paths, even if they are out of range."""
        taken = {name: value for name, value in other.values.items() if ("values", name) in paths}
        return self.but(values=self.values | taken) if taken else self

    def named_numbers(self) -> Sequence[Named]:
        """Return the names of the game's derived numbers, counters and party counters."""
        return [stat.trait for stat in self.stats.listed if stat.kind in (DERIVED, COUNTERS, PARTY)]

    def is_derived(self, name: str) -> bool:
        """Return whether this is the name of a number that the file works out by a formula, under [derived]."""
        return name in self.stats and self.stats[name].kind == DERIVED

    def with_bonuses(self, bonuses: Sequence[tuple[str, int]]) -> Self:
        """Return the sheet with these effects' amounts, and no others, added to the derived numbers that they name."""
        totals: dict[str, int] = {}
        for name, amount in bonuses:
            if (stat := self.stats.with_key(key(name))) and stat.kind == DERIVED:
                totals[stat.name] = totals.get(stat.name, 0) + amount
        return self if totals == self.bonuses else self.but(bonuses=totals)

    def with_party(self, values: Mapping[str, int]) -> Self:
        """Return the sheet seeing these values of the party's counters, with no pending changes to them."""
        return self if values == self.party and not self.party_moves else self.but(party=values, party_moves={})

    def party_values(self) -> Mapping[str, int]:
        """Return the stored values of the party's shared counters that this sheet sees, by key."""
        return self.party

    def party_counters(self) -> list[SheetValue]:
        """Return the value and maximum of each counter that the party shares, as this sheet sees it."""
        return self.counters(self.stats.of_kind(PARTY)) if self.rules.file.party else []

    def party_changes(self) -> Mapping[str, int]:
        """Return the amounts, not yet recorded, by which rules have moved the party's counters, by name."""
        return self.party_moves

    def for_check_of(self, name: str) -> Self:
        """Return the sheet without its bonus to this number, since a check shows that as a named modifier."""
        return self.but(bonuses={**self.bonuses, name: 0}) if name in self.bonuses else self

    def with_values(self, values: Mapping[str, int], part: str = "values") -> Self:
        """Return the sheet with these stats set, in `values`, `tops` or `fixed`.

        A value that was stored under an alias moves to its stat's name. A party counter's change is kept as an amount.
        """
        updated, party_moves = dict(getattr(self, part)), self.party_moves
        for name, value in values.items():
            if self.stats[name].kind == PARTY:
                if amount := value - self.numbers([name])[name]:
                    party_moves = party_moves | {name: party_moves.get(name, 0) + amount}
                continue
            keys = self.stats[name].trait.keys
            old_key = next((alias for alias in keys if alias in updated), keys[0])
            if old_key != keys[0]:
                del updated[old_key]
            updated[keys[0]] = value
        return self.but(**{part: updated}, party_moves=party_moves)

    def numbers(self, names: Iterable[str] | None = None) -> dict[str, int]:
        """Return the named numbers, or all, with any that they depend on. One whose formula fails is left out."""
        if names is None:
            return self.evaluate(self.stats.values())[0]
        remembered: dict[tuple[str, ...], dict[str, int]] = getattr(self, "_remembered", {})
        if (numbers := remembered.get(names := tuple(names))) is None:
            numbers = self.evaluate(self.stats.needed_for(names))[0]
            latest = remembered if len(remembered) < _MOST_REMEMBERED else {}
            object.__setattr__(self, "_remembered", latest | {names: numbers})
        return dict(numbers)

    def counters(self, only: Iterable[Stat] | None = None) -> list[SheetValue]:
        """Return each counter's value and maximum."""
        names = [stat.name for stat in (self.stats.of_kind(COUNTERS) if only is None else only)]
        numbers, tops = self.evaluate(self.stats.needed_for(names))
        stats = self.stats
        return [sheet_value(name, numbers[name], stats[name].low, tops.get(name)) for name in names]

    def evaluate(self, stats: Iterable[Stat], dice: Dice | None = None) -> tuple[dict[str, int], dict[str, int]]:
        """Return these stats' numbers, and the counters' maximums. A stat with nothing stored is as it would start.

        Without dice the result is only for display, and so no failing formula is refused.
        """
        numbers, tops = dict[str, int](), dict[str, int]()
        roller = Roller(dice or middle_face, numbers, MOST_COUNTER_DICE)

        def value_of(node: Node, stat: Stat) -> int | None:
            try:
                return node if isinstance(node, int) else roller.value(node).total
            except (Refusal, KeyError):
                if dice and stat.kind != DERIVED:
                    raise cannot_work_out(stat.name) from None
                return None

        for stat in stats:
            value = self._given_value(stat)
            if value is not None and stat.kind in (ATTRIBUTES, SKILLS):  # most are, and nothing else bears on these
                numbers[stat.name] = value if stat.low <= value <= stat.high else stat.clamp(value)
                continue
            if stat.top is not None:
                top = stored_value(self.fixed, stat) if stat.is_on_sheet else None
                if top is None and stat.keeps_top:
                    top = stored_value(self.tops, stat)
                if top is None:
                    top = value_of(stat.top, stat)
                least = 1 if stat is self.stats.health else 0  # nobody starts down
                tops[stat.name] = min(limits.LARGEST_NUMBER, max(least, top or 0))
            if value is None:
                value = tops[stat.name] if stat.starts_full else value_of(stat.formula, stat)
            if value is not None:
                value += self.bonuses.get(stat.name, 0)
            if value is not None or stat.kind != DERIVED:
                numbers[stat.name] = max(stat.low, min(value or 0, tops.get(stat.name, stat.high)))
            if stat.name in self.party_moves:
                moved = numbers[stat.name] + self.party_moves[stat.name]
                numbers[stat.name] = max(0, min(moved, tops.get(stat.name, stat.high)))
        return numbers, tops

    def _given_value(self, stat: Stat) -> int | None:
        """Return the value that stands in place of a stat's formula, if there is one."""
        if stat.kind == DERIVED:
            return stored_value(self.fixed, stat)
        if stat.kind == CLASSES:
            return int(self.class_key in stat.trait.keys)
        return stored_value(self.party if stat.kind == PARTY else self.values, stat)

    def current_name(self, name: str) -> str:
        """Return the present name of a stat that may have been renamed, or "" if the game stores no such number."""
        stat = self.stats.get(name) or self.stats.with_key(key(name))
        return stat.name if stat and stat.kind not in (DERIVED, CLASSES) else ""

    def with_current_names(self) -> Self:
        """Return the sheet with everything that is stored under an alias or a former name moved to its present one."""
        aliased = [stat for stat in self.stats.listed if stat.trait.aliases and stat.kind not in (PARTY, CLASSES)]
        sheet = self
        for part in ("values", "tops", "fixed", "ticks"):
            found = {stat.name: stored_value(getattr(sheet, part), stat) for stat in aliased}
            sheet = sheet.with_values({name: value for name, value in found.items() if value is not None}, part)
        for field, lines in sheet.text_fields():
            sheet = sheet.with_text(field.name, lines)
        return sheet._with_current_references()

    def _with_current_references(self) -> Self:
        """Return the sheet with its class, its attacks and its own skills' attributes under their present names."""
        chosen, attacks = self.chosen_class, exact(self.attacks_of, self.rules.npc_attacks)
        attributes = [stat.trait for stat in self.stats.of_kind(ATTRIBUTES)]
        own_skills = {
            name: attribute.keys[0] if (attribute := exact(stored, attributes)) else stored
            for name, stored in self.own_skills.items()
        }
        return self.but(
            class_key=chosen.trait.keys[0] if chosen else self.class_key,
            attacks_of=attacks.keys[0] if attacks else self.attacks_of,
            own_skills=own_skills,
        )

    def keyed_for(self, other: Self, merges: bool = False) -> Self:
        """Return the sheet with each value under the name that the other sheet's version of the game gives it."""
        return self.but(**rekeyed_parts(self, other, merges))

    def with_starting_values(self, dice: Dice) -> Self:
        """Return the sheet with every value that it lacks evaluated or rolled, and stored."""
        sheet = self.with_current_names()
        for kind in (ATTRIBUTES, SKILLS, COUNTERS):  # each can rest on what the class did to those before it
            stats = self.stats.of_kind(kind)
            unset = [stat.name for stat in stats if stored_value(self.values, stat) is None]
            unrolled = [stat.name for stat in stats if stat.keeps_top and stored_value(self.tops, stat) is None]
            numbers, tops = sheet.evaluate(self.stats.needed_for(unset + unrolled), dice)
            sheet = sheet.with_values({name: numbers[name] for name in unset})
            sheet = sheet.with_values({name: tops[name] for name in unrolled}, "tops")
            sheet = sheet.with_class_applied(unset, dice)
        if self.made_weapons or self.attacks_of:
            return sheet
        held = exact(self.weapon, self.rules.weapons.values()) if self.weapon else sheet.starting_weapon()
        return sheet.but(weapon=held.name) if held else sheet

    def with_class_applied(self, names: Collection[str], dice: Dice) -> Self:
        """Return the sheet with these numbers, which are as anyone's start, as its class has them start."""
        chosen = self.chosen_class
        sheet: Self = self.rules.classes[chosen.name].apply(self, names, dice) if chosen else self
        return sheet

    def starting_effects(self, dice: Dice) -> list[NewEffect]:
        """Return any effect that the character's class puts a new character under."""
        chosen = self.chosen_class
        return self.rules.classes[chosen.name].effects(self, dice) if chosen else []

    def starting_weapon(self) -> WeaponRule | None:
        """Return the file's first weapon that this sheet may use, or else its first, or None if it has none."""
        weapons: list[WeaponRule] = list(self.rules.weapons.values())
        return next((weapon for weapon in weapons if self.holds(weapon.when)), weapons[0] if weapons else None)


def stored_value(values: Mapping[str, int], stat: Stat) -> int | None:
    """Return the value stored under a stat's name or an alias, so that a file can rename a stat and keep its values."""
    for name in stat.trait.keys:
        if name in values:
            return values[name]
    return None


def cannot_work_out(name: str) -> Refusal:
    """Return the refusal for a number whose formula fails on this sheet."""
    return Refusal(f"I can't work out {name} for this sheet: its formula divides by zero, or is too large.")
