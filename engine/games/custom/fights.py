"""Fights by a file's [fight] and [weapons]. An attack is a check against the target's defence."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine import limits
from engine.dice.rolls import FAILURE, SUCCESS, Dice, Difficulty, Roll, Worked, sum_of
from engine.dice.tree import has_dice, names_in
from engine.errors import Refusal
from engine.games.custom import display
from engine.games.custom.checks import Checks
from engine.games.custom.creation import Creation, shared_out
from engine.games.custom.formulas import DIFFICULTY, MODIFIER
from engine.games.custom.gear import damage_formula
from engine.games.custom.sheet import CustomSheet, stored
from engine.games.custom.traits import ATTRIBUTES, SKILLS
from engine.games.custom.working import Working, in_words
from engine.rules.fighting import (
    DEFENCE,
    Effects,
    Exchange,
    Happening,
    Health,
    Side,
    Strike,
    Verdict,
    no_effects,
)
from engine.rules.plans import Plan
from engine.text.durations import DAY
from engine.text.names import exact

_DEFEND, _NO_DEFENCE = "Defend", "No defence"


def _roll_in_words(roll: Roll) -> str:
    if roll.outcome:
        name = "" if roll.outcome in (SUCCESS, FAILURE) else roll.outcome.name  # the verdict says as much
        return " · ".join(filter(None, (roll.what, name, Checks.working(roll), roll.outcome.text)))
    total = "" if roll.total is None else f"{roll.what} {roll.total}"
    return " ".join(in_words(roll.steps)).replace("damage:", roll.what) or total


@dataclass(frozen=True)
class Fights:
    checks: Checks
    creation: Creation

    def npc(self, blank: CustomSheet, strength: int) -> CustomSheet:
        """An average one has a new character's mean in every attribute, and each strength is a quarter more."""
        typical, attributes = self.creation.typical(), blank.stats.of_kind(ATTRIBUTES)
        numbers, skills = typical.numbers(), blank.stats.of_kind(SKILLS)
        placed = self.creation.making.placed
        mean = round(sum(numbers[each.name] for each in placed) / max(1, len(placed)))
        usual = {each: mean if each in placed else numbers[each.name] for each in attributes}
        scores = {each: n + (strength - 1) * max(1, abs(n) // 4) for each, n in usual.items()}
        sheet = blank.with_values({each.name: max(each.low, min(each.high, n)) for each, n in scores.items()})
        untrained = blank.with_values({each.name: numbers[each.name] for each in attributes}).numbers()
        points = sum(numbers[each.name] - untrained[each.name] for each in skills) * (strength + 1) // 2
        fighting = {each.skill for each in blank.rules.weapons.values()}
        trained = shared_out(points, sheet.numbers(), sorted(skills, key=lambda each: each.name not in fighting))
        return sheet.with_values({each.name: trained[each.name] for each in skills})

    def is_down(self, sheet: CustomSheet) -> bool:
        if (stat := sheet.stats.health) is None:
            return False
        # Its top is at least 1, so what is stored settles it with no formula.
        return (display.health(sheet).value if (left := stored(sheet.values, stat)) is None else left) <= 0

    def health(self, sheet: CustomSheet) -> Health:
        now = display.health(sheet)
        return Health(now.value != (now.most or 0), f"{now.name} {display.out_of(now)}", now)

    def _on(self, sheet: CustomSheet, name: str, dice: Dice) -> tuple[Worked, Working]:
        """One of the formulas under [fight]."""
        node = self.checks.book.fight[name] or 0
        working = Working(sheet.numbers(names_in(node)), dice)
        return working.step(name, node), working

    def _roll(self, what: str, step: Worked, working: Working, since: int = 0) -> Roll:
        throws = tuple(working.roller.throws[since:])
        return Roll(game=self.checks.book.file.id, what=what, steps=(step,), throws=throws, total=step.value)

    def initiative(self, sheet: CustomSheet, dice: Dice, effects: Effects = no_effects) -> tuple[Roll, int]:
        roll, modifiers = self._roll("Initiative", *self._on(sheet, "initiative", dice)), effects(Side.ATTACKER, ())
        return roll.but(modifiers=modifiers, total=(roll.total or 0) + sum_of(modifiers)), 0

    def declare(self, sheet: CustomSheet, strike: Strike) -> Strike:
        weapon = strike.weapon
        if not weapon.skill and (strike.modifiers or strike.switches):
            raise Refusal(f"{weapon.name} always hits, so nothing can help or hinder it. Leave that out.")
        if weapon.skill and not exact(weapon.skill, self.checks.book.traits):
            raise Refusal(
                f"{weapon.name} uses {weapon.skill}, which is no longer in the game. A GM can give it another."
            )
        self.checks.require_usable(strike.modifiers)
        return strike

    def defences(self, strike: Strike | None) -> Sequence[str]:
        return (_DEFEND,) if strike else (_NO_DEFENCE,)

    def best_defence(self, strike: Strike, target: CustomSheet) -> str:
        return _DEFEND

    def resolve(
        self,
        strike: Strike,
        attacker: CustomSheet,
        target: CustomSheet,
        defence: str,
        dice: Dice,
        effects: Effects = no_effects,
    ) -> Exchange[CustomSheet]:
        exchange = Exchange({Side.ATTACKER: attacker, Side.TARGET: target}, effects=effects)
        formula, veiled = damage_formula(attacker, strike.weapon), set[str]()
        working = Working(attacker.numbers(names_in(formula)), dice)
        if strike.weapon.skill:
            working, veiled = self._strike(exchange, strike, defence == _DEFEND, dice)
        if exchange.verdict is Verdict.HIT:
            thrown = len(working.roller.throws)
            step = working.step("damage", formula)
            exchange.victim, exchange.dealt = Side.TARGET, max(0, min(limits.LARGEST_AMOUNT, step.value or 0))
            roll = self._roll("Damage", step, working, thrown).but(total=exchange.dealt)
            is_telling = bool(veiled & names_in(formula))
            self._show(exchange, roll.but(total=None) if is_telling else roll, {"damage"} if is_telling else set())
            self._wound(exchange, exchange.dealt, False, dice)
        return exchange

    def _strike(
        self, exchange: Exchange[CustomSheet], strike: Strike, defends: bool, dice: Dice
    ) -> tuple[Working, set[str]]:
        """Its working, and the names in that which would give away the target's numbers."""
        book, effects, attacker, against = self.checks.book, exchange.effects, exchange.sheets[Side.ATTACKER], []
        trait, level = exact(strike.weapon.skill, book.traits), self.checks.difficulty(None, None)
        assert trait is not None
        if defends and book.fight["defence"] is not None:
            step, _ = self._on(exchange.sheets[Side.TARGET], "defence", dice)
            level, against = Difficulty(name="defence", value=step.value), [step]
        cover = [each for each in effects(Side.TARGET, [DEFENCE]) if each not in effects(Side.TARGET, ())]
        modifiers = (
            *strike.modifiers,
            *effects(Side.ATTACKER, [trait.name]),
            *(each.but(amount=-each.amount) for each in cover),
        )
        veiled = book.resting_on({name for name, is_theirs in ((DIFFICULTY, against), (MODIFIER, cover)) if is_theirs})
        plan = Plan(trait, level.but(switches=strike.switches), modifiers)
        roll, working = self.checks.rolled(
            attacker, plan, dice, names_in(damage_formula(attacker, strike.weapon)), veiled
        )
        roll = self.checks.sorted_into_a_band(roll, working)
        veiled |= {each.outcome.name for each in book.outcome_rules if veiled & names_in(each.when or 0)}
        roll = roll.but(steps=(*against, *roll.steps), total=None if book.headline in veiled else roll.total)
        self._show(exchange, roll.but(difficulty=None, modifiers=()), veiled | {each.name for each in against})
        assert roll.outcome is not None
        exchange.outcome = roll.outcome.name if len(book.outcome_rules) > 2 else ""  # or it only says hit or miss again
        exchange.verdict = Verdict.HIT if roll.success else Verdict.MISS
        return working, veiled

    def _show(self, exchange: Exchange[CustomSheet], roll: Roll, veiled: set[str]) -> None:
        """What rests on the target's numbers is told apart from the attacker's roll, which its player can read."""
        both = tuple(each for each in roll.steps if each.name in veiled)
        has_secret_dice = bool(veiled & {"damage", *(name for name, node in self.checks.book.lines if has_dice(node))})
        own = tuple(each for each in roll.steps if each.name not in veiled)
        exchange.rolled(Side.ATTACKER, roll.but(steps=own, throws=() if has_secret_dice else roll.throws))
        if both:
            exchange.happenings.append(Happening(side=Side.ATTACKER, kind="working", steps=both))

    def _wound(self, exchange: Exchange[CustomSheet], amount: int, direct: bool, dice: Dice) -> None:
        sheet = exchange.sheets[Side.TARGET]
        armour = 0 if direct else max(0, self._on(sheet, "armour", dice)[0].value or 0)
        was, taken = display.health(sheet), max(0, amount - armour)
        exchange.sheets[Side.TARGET] = self._moved(sheet, -taken)
        exchange.note(Side.TARGET, "wound", dealt=amount, armour=armour)
        if sheet.stats.health and 0 < was.value <= taken:
            exchange.note(Side.TARGET, "down")

    @staticmethod
    def tell(happening: Happening, veiled: bool) -> str:
        if happening.roll:
            return _roll_in_words(happening.roll.but(steps=()) if veiled else happening.roll)
        if happening.kind == "down":
            return "is down"
        if veiled:
            return ""
        if happening.steps:
            return " · ".join(["Working", *in_words(happening.steps)])
        dealt, armour = happening.numbers["dealt"], happening.numbers["armour"]
        return f"takes {max(0, dealt - armour)}" + (f" ({dealt} − {armour} armour)" if armour else "")

    def damage(
        self, sheet: CustomSheet, amount: int, direct: bool, dice: Dice, effects: Effects = no_effects
    ) -> Exchange[CustomSheet]:
        exchange = Exchange({Side.TARGET: sheet})
        self._wound(exchange, amount, direct, dice)
        return exchange

    def _moved(self, sheet: CustomSheet, by: int) -> CustomSheet:
        """Return the sheet with its health moved. Damage goes on below 0, and healing starts from 0."""
        now, stat = display.health(sheet), sheet.stats.health
        if stat is None:
            return sheet.but(wounds=max(0, min(limits.LARGEST_NUMBER, now.value - by)))
        overkill = max(0, -(stored(sheet.values, stat) or 0))
        start = now.value if by > 0 else now.value - overkill
        value = max(-limits.LARGEST_NUMBER, min(now.most or 0, start + by))
        return sheet.with_values({now.name: value}) if value != start else sheet

    def heal(self, sheet: CustomSheet, amount: int) -> CustomSheet:
        healed = self._moved(sheet, amount)
        return healed if self.health(healed).is_hurt else healed.but(rested=0)

    def rest(self, sheet: CustomSheet, minutes: int) -> CustomSheet:
        if (recovery := self.checks.book.fight["recovery"]) is None:
            return sheet
        days, carried = divmod(sheet.rested + minutes, DAY)
        daily = Working(sheet.numbers(names_in(recovery)), lambda _: 1).value(recovery).total
        return self.heal(sheet.but(rested=carried), days * max(0, daily))
