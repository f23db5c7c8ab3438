"""A d100 character, and what its skills give."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from operator import not_
from typing import Self, cast

from pydantic import Field, InstanceOf

from engine import limits
from engine.frozen import FrozenModel
from engine.games.anime import book
from engine.games.common import without_zeros
from engine.rules.house import SKILL, WEAPON, House, SheetWithHouseRules
from engine.rules.sheets import Count, Trait
from engine.text.names import key

MOST_WOUNDS = 10 * limits.LARGEST_NUMBER  # the most Hit Points, at the highest power scale


class WornItem(FrozenModel):
    """Armour or a shield that a character wears. It stays on the sheet at 0 HP, so that only a GM can replace it."""

    name: str
    hp: int
    most: int | None = Field(default=None, exclude_if=lambda most: most is None)  # its full HP, if not the book's
    excess: int = Field(default=0, exclude_if=not_)  # damage that no longer fits since its full HP was lowered

    @classmethod
    def new(cls, item: book.Protection) -> Self:
        """Return an undamaged item of this kind."""
        return cls(name=item.name, hp=item.hp, most=None if item.hp == book.FULL_HP.get(item.name) else item.hp)

    def with_listed_hp(self, listed: Mapping[str, book.Protection]) -> Self:
        """Return the item with the full HP that is now listed for it, keeping the damage that it has taken."""
        item = listed[self.name]
        change = item.hp - (self.most or book.FULL_HP.get(self.name, item.hp))
        if not change:
            return self
        return self.new(item).with_hp(self.hp - self.excess + change) if self.hp else self.new(item).but(hp=0)

    def with_hp(self, hp: int) -> Self:
        """Return the item with this many HP, but at least 1, since only a blow breaks it."""
        return self.but(hp=max(1, hp), excess=max(0, 1 - hp))


class Award(FrozenModel):
    """Extra points that a GM gave or took back."""

    points: int
    note: str


class AnimeSheet(SheetWithHouseRules):
    """A character's sheet in the d100 game."""

    HANDED_OVER = (
        *SheetWithHouseRules.HANDED_OVER,
        *("attributes", "skills", "points", "xp", "wounds", "rested", "armour", "shield"),
    )

    rules: InstanceOf[book.Rules] = Field(default=cast("book.Rules", None), exclude=True)
    attributes: dict[str, int]
    skills: dict[str, int] = {}  # a book skill at 0 is left out; a write-in never is
    points: dict[str, int] = {}  # unspent, by pool; negative once a GM lowers an attribute whose points were spent
    awards: tuple[Award, ...] = ()
    earlier_awards: int = 0  # the points of those too old to list
    xp: int = 0
    wounds: int = 0  # may pass the most HP: overkill is remembered until healing
    rested: int = 0  # minutes toward the next hour of healing
    armour: WornItem | None = None
    shield: WornItem | None = None
    # The keys of write-ins that became house skills, and are write-ins again if those rules go. Never stored.
    earlier_write_ins: frozenset[str] = Field(default=frozenset(), exclude=True)

    @property
    def worn(self) -> tuple[WornItem | None, WornItem | None]:
        """The armour and the shield, each of which may be None."""
        return self.armour, self.shield

    def names(self) -> set[str]:
        """Return the names of its weapon, skills, armour and shield, any of which could be a house rule's."""
        return {*super().names(), *self.skills, *(worn.name for worn in self.worn if worn)}

    def from_json(self, document: str) -> Self:
        """Return the sheet that stored JSON holds, noting which of the player's skills have become house skills."""
        sheet = super().from_json(document)
        if not self.rules.house:
            return sheet
        # A sheet keeps a house skill's rule from the moment that it gains the skill. So with no rule, it came first.
        unkept = {key(rule.name) for rule in self.rules.house.of(SKILL)} - {key(rule.name) for rule in sheet.kept.rules}
        earlier = unkept.intersection(map(key, sheet.skills))
        return sheet.but(earlier_write_ins=frozenset(earlier)) if earlier else sheet

    def with_kept_rules(self, carried: Collection[str]) -> Self:
        """Return the sheet with copies of the house rules that it uses, but not for skills that were its own first."""
        sheet = super().with_kept_rules(carried)
        if not self.earlier_write_ins:
            return sheet
        needed = {key(skill) for rule in sheet.kept.of(WEAPON) for skill in rule.uses}
        left_out = self.earlier_write_ins - needed
        rules = (rule for rule in sheet.kept.rules if rule.kind != SKILL or key(rule.name) not in left_out)
        return sheet.but(kept=House(rules=tuple(rules)))

    def with_house_rules(self) -> Self:
        """Return the sheet under its table's and its kept house rules, with its armour's and shield's HP refitted."""
        sheet = super().with_house_rules()
        if not (sheet.armour or sheet.shield):
            return sheet
        armour, shield, rules = sheet.armour, sheet.shield, sheet.rules
        return sheet.but(
            armour=armour and armour.with_listed_hp(rules.armour),
            shield=shield and shield.with_listed_hp(rules.shields),
        )

    def count_field(self, path: tuple[str, ...]) -> str | None:
        """Return "" if `path` holds a number that changes by amounts, "hp" for armour or a shield, or else None."""
        match path:
            case ("wounds" | "xp" | "earlier_awards",) | ("skills" | "points", _):
                return ""
            case ("armour" | "shield",):
                return "hp"
        return None

    def can_be_in_debt(self, path: tuple[str, ...]) -> bool:
        """Return whether the number at `path` may be below 0, as only a pool of skill points may."""
        return path[0] == "points"

    def counts(self) -> Iterator[Count]:
        """Yield each stored number that changes by amounts, such as wounds or XP, with its allowed range."""
        yield Count("Damage taken", self.wounds, high=MOST_WOUNDS)
        yield Count("XP", self.xp)
        yield Count("Points from earlier awards", self.earlier_awards)
        for skill, value in self.skills.items():
            yield Count(skill, value)
        for pool, points in self.points.items():
            yield Count(f"{pool} points", points, low=-limits.LARGEST_NUMBER)
        for worn, listed in ((self.armour, self.rules.armour), (self.shield, self.rules.shields)):
            if worn:
                yield Count(f"{worn.name} HP", worn.hp, high=listed[worn.name].hp)

    def normalised(self) -> Self:
        """Return the sheet without listed skills or pools at 0, and with excess damage taken off what it wears."""
        armour, shield = (worn.with_hp(worn.hp - worn.excess) if worn and worn.hp else worn for worn in self.worn)
        return self.with_skills({}).but(points=without_zeros(self.points), armour=armour, shield=shield)

    def skill(self, name: str) -> int:
        """Return a skill's points, which are 0 if the sheet lacks it."""
        return self.skills.get(name, 0)

    def with_skills(self, values: dict[str, int]) -> Self:
        """Return the sheet with these skills set to these values."""
        skills = {**self.skills, **values}
        return self.but(
            skills={name: value for name, value in skills.items() if value or name not in self.rules.skills}
        )

    def unspent(self, pool: str) -> int:
        """Return the points left to spend in a pool, never below 0."""
        return max(0, self.points.get(pool, 0))

    @property
    def write_ins(self) -> list[Trait]:
        """The skills that the player added."""
        listed = self.rules.skills
        if self.skills.keys() <= listed.keys():  # the usual case, which every check meets
            return []
        return [Trait(name, "a write-in skill") for name in self.skills if name not in listed]

    @property
    def traits(self) -> Sequence[Trait]:
        """Everything that this character can check."""
        own = self.write_ins
        return (*self.rules.skills.values(), *own, *book.ATTRIBUTES) if own else self.rules.traits

    @property
    def max_hp(self) -> int:
        return max(1, int(max(1, self.skill("Hit Points")) * self.rules.scale))

    @property
    def hp(self) -> int:
        return max(0, self.max_hp - self.wounds)

    @property
    def damage_bonus(self) -> int:
        """What the Damage skill adds to the damage that it deals."""
        return self.skill("Damage") // 4

    @property
    def toughness_bonus(self) -> int:
        """What the Toughness skill takes off the damage that it suffers."""
        return self.skill("Toughness") // 4

    @property
    def speed(self) -> int:
        """The running speed in km/h."""
        return 5 + self.skill("Run") // 2

    @property
    def recovery(self) -> tuple[int, int]:
        """The HP that rest heals, and the hours that it takes."""
        hourly = self.skill("Recovery") // 4
        return (hourly, 1) if hourly else (1, 2)

    @property
    def shield_bonus(self) -> int:
        """What an unbroken shield adds to Parry."""
        return self.rules.shields[self.shield.name].parry if self.shield and self.shield.hp else 0
