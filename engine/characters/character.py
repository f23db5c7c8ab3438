"""A character: who it is, whose it is, and its sheet."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from engine.characters.parts import Counter, Parts
from engine.dice.rolls import Dice, Modifier
from engine.entities import Document, EntityKey, EntityKind, NestedFields, Path
from engine.errors import Refusal, Remedy
from engine.frozen import FrozenModel
from engine.rules.fighting import DEFENCE, Armed, Mark, Weapon
from engine.rules.game import Game
from engine.rules.house import SheetWithHouseRules
from engine.rules.plans import Plan
from engine.rules.sheets import Sheet, Trait
from engine.text.names import Named, PublicName, exact, key
from engine.text.parsing import read_name
from engine.text.wording import listed, number

EVERYONE = "Everyone"

# A sheet's rules and party counters are its table's, and the house rules that it keeps follow from the rest of it.
_UNJOURNALLED = ("rules", "party", "party_moves", "kept", "earlier_write_ins")


class Status(StrEnum):
    """Whether a character is in play, retired, dead, a template or deleted."""

    IN_PLAY = "in play"
    RETIRED = "retired"
    DEAD = "dead"
    TEMPLATE = "template"  # an NPC that is kept only to be copied
    DELETED = "deleted"  # kept, so that it can be undone


class Origin(StrEnum):
    """How a character's numbers were arrived at."""

    ROLLED = "rolled"
    ENTERED = "entered"
    IMPORTED = "imported"


class _Owner(FrozenModel):
    """The user who plays a character, as the journal records them."""

    id: int
    name: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Character:
    """A player's character or an NPC: its identity, its game's sheet, and the `Parts` that every game shares."""

    id: int = 0  # 0 until it is stored
    table_id: int
    owner_id: int | None  # None for an NPC
    owner_name: str = ""
    name: str
    game: Game[Any]
    sheet: Sheet
    parts: Parts = field(default_factory=Parts)
    origin: Origin
    set_number: int = 0  # how many sets of attributes its maker had rolled at that table
    status: Status = Status.IN_PLAY
    active: bool = False
    place: int = 0  # lists are in this order, since ids are random
    known_in: Mapping[int, str] = field(default_factory=dict)  # an NPC's last public name in each channel
    borrowed: tuple[Trait, ...] = ()  # others' own skills, which anyone may try; filled in only for a check
    known_as: str | None = None  # that name where it was loaded for

    def __post_init__(self) -> None:
        """Apply the effects that are on derived numbers, and keep an NPC's secrets off a player's sheet."""
        if not (self.sheet and self.parts):  # storage lists some characters without them
            return
        effects = self.parts.effects
        bonuses = [(effect.on, effect.modifier) for effect in effects.values() if not effect.mark] if effects else ()
        sheet = self.sheet.with_bonuses(bonuses)
        if self.owner_id is not None:
            sheet = sheet.without_npc_secrets()
        if sheet is not self.sheet:
            object.__setattr__(self, "sheet", sheet)

    def but(self, **changes: Any) -> Self:
        """Return a copy with these fields changed."""
        return replace(self, **changes)

    @property
    def has_sheet_loaded(self) -> bool:
        """False for a player's inactive character as a list gives it, with None for its sheet and parts."""
        return self.sheet is not None

    @property
    def is_present(self) -> bool:
        """Whether a command for Everyone includes this character."""
        return self.active and not self.parts.away

    @property
    def reference(self) -> str:
        """Text that picks this character and no other."""
        return f"id:{self.id}"

    @property
    def traits(self) -> Sequence[Trait]:
        """The attributes and skills that the character can check."""
        own = self.game.checks.traits(self.sheet)
        traits = (*own, *self.borrowed) if self.borrowed else own
        has_renamed_skills = self.has_sheet_loaded and self.parts.former_skills
        return self._with_former_names(traits) if has_renamed_skills else traits

    def _with_former_names(self, traits: Sequence[Trait]) -> list[Trait]:
        """Give each renamed skill its former names as aliases, since asks and old cards still use them."""
        taken = {name for trait in traits for name in trait.keys}
        aliases: dict[str, tuple[str, ...]] = {}
        for former, renamed in self.parts.former_skills.items():
            if key(former) not in taken:
                aliases[renamed.name] = (*aliases.get(renamed.name, ()), former)
        return [replace(trait, aliases=aliases[trait.name]) if trait.name in aliases else trait for trait in traits]

    def current_skill_name(self, name: str, at: int = 0) -> str:
        """Return the present name of the skill that had this name at that time, in Unix seconds."""
        renamed = self.parts.former_skills.get(name)
        return renamed.name if renamed and renamed.at >= at else name

    def listed_number(self, trait: Trait) -> str:
        """Return the number that the sheet shows beside a trait."""
        if self.game.listed_number:
            return self.game.listed_number(self.sheet, trait)
        return number(self.game.checks.number(self.sheet, trait))

    def borrowing_from(self, party: Sequence["Character"]) -> Self:
        """Return the character able to try the skills that these party members have added to their own sheets."""
        own = self.game.checks.traits(self.sheet)
        lists = (member.traits for member in party if member.game.id == self.game.id)
        # Sheets with no skills of their own share one list.
        others = [trait for traits in lists if traits is not own for trait in traits]
        known = {name for trait in self._with_former_names(own) for name in trait.keys} if others else set()
        taken = known | {key(trait.name) for trait in others}
        borrowed: dict[str, Trait] = {}
        for trait in others:
            if key(trait.name) not in known:
                # A renamed skill's former name may be another skill's name now.
                aliases = tuple(alias for alias in trait.aliases if key(alias) not in taken)
                borrowed.setdefault(key(trait.name), replace(trait, aliases=aliases))
        return self.but(borrowed=tuple(borrowed.values())) if borrowed or self.borrowed else self

    @property
    def unhelped(self) -> Self:
        """The character without what a check uses up, for a roll that uses nothing up: a hidden one, or a rival's."""
        if self.parts.has_counted_effects and not self.is_npc:
            lasting = {name: effect for name, effect in self.parts.effects.items() if not effect.checks}
            return self.with_parts(help={}, effects=lasting)
        return self.with_parts(help={}) if self.parts.help else self

    @property
    def switches(self) -> Sequence[Named]:
        """The game's switches that this sheet is allowed now."""
        allows = self.game.allows_switch
        return [switch for switch in self.game.switches if allows is None or allows(self.sheet, switch.name)]

    @property
    def xp(self) -> int:
        return self.game.experience.held(self.sheet) if self.game.experience else 0

    @property
    def numbers(self) -> dict[str, int]:
        """The numbers on the sheet that dice notation can name, by name and by alias."""
        checks = self.game.checks
        known = self.sheet.numbers()
        values = {
            trait: known[trait.name] if trait.name in known else checks.number(self.sheet, trait)
            for trait in self.traits
        }
        others = {named: known[named.name] for named in self.sheet.named_numbers() if named.name in known}
        pairs = (*others.items(), *values.items())
        return known | {name: value for named, value in pairs for name in (named.name, *named.aliases)}

    @property
    def made_weapons(self) -> Sequence[Weapon]:
        """The weapons that a GM has made up for the character. In a game with no weapons there are none."""
        return self.sheet.made_weapons if isinstance(self.sheet, Armed) else ()

    @property
    def remarks(self) -> list[str]:
        """Notes for a GM on an imported character: whatever it has that only a GM could have given."""
        weapons = [f"{weapon.name} (damage {weapon.dice or weapon.damage})" for weapon in self.made_weapons]
        lists = {**self.game.display.remarks(self.sheet), "Made-up weapons": weapons}
        if isinstance(self.sheet, SheetWithHouseRules) and (house_rule_editor := self.game.house_rule_editor):
            local = self.game.blank.rules.house
            foreign = (rule for rule in self.sheet.kept.rules if local.without(rule) == local)
            lists["House rules from elsewhere"] = [
                f"{rule.name} ({house_rule_editor.in_words(rule)})" for rule in foreign
            ]
        return [f"{title}: {listed(names)}." for title, names in lists.items() if names]

    @property
    def own_counters(self) -> dict[str, Counter]:
        """The counters that the player added. One whose name the game has since taken gets a 2 after it."""
        taken = self.game.counters(self.sheet) if self.game.counters and self.parts.counters else ()
        keys = {key(reading.name) for reading in taken}
        return {f"{name} 2" if key(name) in keys else name: counter for name, counter in self.parts.counters.items()}

    @property
    def portable_sheet(self) -> Sheet:
        """The sheet as it is stored or exported, with the house rules that it and the bag rely on."""
        return self.sheet.with_kept_rules(self.parts.bag)

    def under(self, game: Game[Any]) -> Self:
        """Return the character with their sheet read by another version of their game."""
        sheet = game.load(self.portable_sheet.model_dump_json()).with_party(self.sheet.party_values())
        return self.but(game=game, sheet=sheet.with_current_names())

    def replacing_game(self, game: Game[Any]) -> Self:
        """Return the character as a new version of their game leaves them."""
        return self.but(sheet=self.sheet.keyed_for(game.blank, merges=True)).under(game)

    def with_party(self, values: Mapping[str, int]) -> Self:
        """Return the character with these values of the party's shared counters copied onto its sheet."""
        sheet = self.sheet.with_party(values) if self.has_sheet_loaded else self.sheet
        return self if sheet is self.sheet else self.but(sheet=sheet)

    def with_starting_values(self, dice: Dice) -> Self:
        """Return the character with its game's starting values filled in, rolling any that are dice."""
        return self.but(sheet=self.sheet.with_starting_values(dice))

    @property
    def is_npc(self) -> bool:
        return self.owner_id is None

    @property
    def is_template(self) -> bool:
        return self.status is Status.TEMPLATE

    @property
    def is_unmet(self) -> bool:
        """Whether this is an NPC whom players in this channel have not been shown."""
        return self.is_npc and not self.known_as

    @property
    def may_be_introduced(self) -> bool:
        """Whether showing this channel an NPC it has not met may give its name: not if it is in disguise elsewhere."""
        return self.is_unmet and all(known == self.name for known in self.known_in.values())

    @property
    def public_name(self) -> PublicName:
        """The name that players in this channel know the character by."""
        return PublicName((self.known_as or "Someone") if self.is_npc else self.name)

    def seen_from(self, *channel_ids: int) -> Self:
        """Return the character with the name that players know it by, in the first of these channels to have met it."""
        if not self.known_in:
            return self
        names = (self.known_in[channel_id] for channel_id in channel_ids if channel_id in self.known_in)
        return self.but(known_as=next(names, None))

    def introduced_in(self, channel_id: int) -> Self:
        """Return the character marked as known to this channel's players by its present name."""
        return self.but(known_in={**self.known_in, channel_id: self.name}, known_as=self.name)

    def as_stored(self) -> Self:
        """Return the character without the public name and borrowed skills that were filled in for one command."""
        return self.but(known_as=None, borrowed=()) if self.known_as or self.borrowed else self

    @property
    def is_down(self) -> bool:
        """Whether the character is dead or out of action."""
        parts, fights = self.parts, self.game.fights
        if self.status is Status.DEAD or any(effect.mark is Mark.DOWN for effect in parts.effects.values()):
            return True
        if parts.is_stand_in:
            return parts.hit_points is not None and parts.wounds >= parts.hit_points
        return fights is not None and fights.is_down(self.sheet)

    @property
    def is_hurt(self) -> bool:
        if self.parts.is_stand_in:
            return self.parts.wounds > 0
        return self.game.fights is not None and self.game.fights.health(self.sheet).is_hurt

    def health(self, in_public: bool) -> str:
        """Describe the character's health. In public, an NPC's is a word and never a number."""
        if self.status is Status.DEAD:
            return self.status.value
        if self.game.fights is None:
            return ""
        if self.is_npc and in_public:
            if self.is_down:
                return "down"
            return "hurt" if self.is_hurt else "unhurt"
        numbers = self.game.fights.health(self.sheet).numbers
        if self.parts.is_stand_in:
            maximum, wounds = self.parts.hit_points, self.parts.wounds
            numbers = f"{wounds} damage" if maximum is None else f"HP {max(0, maximum - wounds)}/{maximum}"
        return f"{numbers}, down" if self.is_down else numbers

    def modifiers(self, traits: Collection[str]) -> tuple[Modifier, ...]:
        """Return the modifiers that the character's effects add to a roll of these traits."""
        is_a_check = bool(traits) and DEFENCE not in traits
        return tuple(
            Modifier(amount=effect.modifier, name=name)
            for name, effect in self.parts.effects.items()
            if effect.modifier
            and (is_a_check or not effect.checks)
            and (not effect.on or self._current_name(effect.on) in traits)
        )

    def _current_name(self, trait: str) -> str:
        """Return a trait's name now, since a new version of the game may have made the old one an alias."""
        return found.name if (found := exact(trait, self.traits)) else trait

    def planning(self, plan: Plan) -> Plan:
        """Return the plan with the character's effects and any help added as modifiers."""
        if not (self.parts.effects or self.parts.help):
            return plan
        helpers = (Modifier(amount=amount, name="help") for amount in self.parts.help.values())
        from_effects = self.modifiers(plan.trait.names_rolled(self.game.pairs_traits))
        return replace(plan, modifiers=(*plan.modifiers, *from_effects, *helpers))

    def with_parts(self, **changes: object) -> Self:
        """Return a copy with these fields of its game-independent `Parts` changed, such as the bag or the effects."""
        return self.but(parts=self.parts.but(**changes))

    @property
    def bag(self) -> dict[str, int]:
        return self.parts.bag

    def with_bag(self, bag: Mapping[str, int]) -> Self:
        return self.with_parts(bag=bag)

    # The journal treats a character as it does an `Entity`, which documents the methods below.

    @property
    def key(self) -> EntityKey:
        return EntityKey(EntityKind.CHARACTER, self.id)

    def before_creation(self) -> Self:
        """Return the character marked as deleted, which is how undoing its creation leaves it."""
        return self.but(status=Status.DELETED, active=False)

    def journal_fields(self) -> dict[str, Any]:
        """Return the values that the journal compares to find what changed."""
        identity: dict[str, Any] = {
            "name": self.name,
            "status": self.status,
            "owner": _Owner(id=self.owner_id, name=self.owner_name) if self.owner_id else None,
            "table": self.table_id,
            "active": self.active,
            "known_in": dict(self.known_in),
        }
        if not self.has_sheet_loaded:
            return identity
        sheet = {name: value for name, value in self.sheet.__dict__.items() if name not in _UNJOURNALLED}
        return identity | {"sheet": NestedFields(sheet), "parts": NestedFields(self.parts.__dict__)}

    def with_journal_fields(self, document: Document, restored: Collection[Path] = ()) -> Self:
        """Return the character with these fields, or refuse if they are not valid.

        `restored` has the paths that hold a value that they once had, whose range may have narrowed since.
        """
        kept = self.portable_sheet.model_dump(mode="json", include={"kept"})
        sheet = self.game.load(json.dumps(document["sheet"] | kept)).with_party(self.sheet.party_values())
        sheet.check_counts(self.sheet.with_stored_values(sheet, [path[1:] for path in restored if path[0] == "sheet"]))
        sheet = sheet.normalised()
        if sheet != self.sheet:
            try:
                self.game.round_trip(sheet)
            except Refusal as refusal:  # its words are about a file
                raise ValueError("the sheet is no longer valid") from refusal
            self.game.display.sections(sheet)  # a forged change can leave a key that only a file's reader would match
        owner = document["owner"] or {"id": None, "name": ""}
        return self.but(
            name=document["name"],
            status=Status(document["status"]),
            owner_id=owner["id"],
            owner_name=owner["name"],
            table_id=document["table"],
            active=document["active"],
            known_in={int(channel_id): name for channel_id, name in document["known_in"].items()},
            sheet=sheet,
            parts=Parts.model_validate(document["parts"]).checked(),
        )

    def count_field(self, path: Path) -> str | None:
        """Return "" if the value at a path is a count, the count's field if it is a record with one, or else None."""
        if path[0] == "sheet":
            return self.sheet.count_field(path[1:])
        return {"bag": "", "wounds": "", "counters": "now"}.get(path[1]) if path[0] == "parts" else None

    def current_path(self, path: Path) -> Path:
        """Return the path at which a value that was journalled at `path` is stored now."""
        return ("sheet", *self.sheet.current_path(path[1:])) if path[0] == "sheet" else path


def character_name(typed: str) -> str:
    """Clean a new character's name, and refuse one that can't be used."""
    name = read_name(typed)
    if key(name) == key(EVERYONE):
        raise Refusal(f"{EVERYONE} means the whole party in commands. Pick another name.")
    return name


def require_alive(character: Character) -> None:
    if character.status is Status.DEAD:
        raise Refusal(f"{character.name} is dead.", Remedy.RAISE_THE_DEAD)


def require_in_play(character: Character) -> None:
    """Refuse a character who is dead, retired or otherwise out of play."""
    require_alive(character)
    if character.status is not Status.IN_PLAY:
        raise Refusal(f"{character.name} is retired.", Remedy.RETURN_FROM_RETIREMENT)


def require_same_game(first: Character, second: Character, doing: str) -> None:
    """Refuse two characters of different games. `doing` ends the refusal."""
    if first.game.id != second.game.id and not (first.parts.is_stand_in or second.parts.is_stand_in):
        raise Refusal(
            f"These characters are of different games, {first.game.name} and {second.game.name}, so they can't {doing}."
        )


def require_able(character: Character, by_gm: bool, doing: str) -> None:
    """Refuse a character who is dead, has no sheet or, unless a GM acts for them, is down."""
    require_alive(character)
    if character.parts.is_stand_in:
        raise Refusal(f"{character.name} has no sheet, and so can't {doing}.")
    if not by_gm and character.is_down:
        raise Refusal(f"{character.name} is down, and can't {doing} until healed, unless a GM does it for them.")
