"""Fights in a custom game, by its file's [fight] and [weapons]. An attack is a check against the target's defence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine import limits
from engine.dice.consequences import describe_left_out
from engine.dice.rolls import FAILURE, SUCCESS, Dice, Difficulty, FormulaStep, Roll, describe_modifiers, modifier_total
from engine.dice.tree import names_in
from engine.errors import Refusal
from engine.games.custom import display
from engine.games.custom.checks import Checks
from engine.games.custom.consequences import ConsequenceRule, apply_amounts
from engine.games.custom.creation import Creation, distribute
from engine.games.custom.editing import with_counters
from engine.games.custom.evaluation import Evaluator, in_words
from engine.games.custom.follow_ups import FollowUps
from engine.games.custom.formulas import DIFFICULTY, MODIFIER
from engine.games.custom.gear import damage_formula, gear
from engine.games.custom.hits import DAMAGE, WoundCounters
from engine.games.custom.sheet import CustomSheet, stored_value
from engine.games.custom.stats import ATTRIBUTES, COUNTERS, SKILLS, Stat
from engine.rules.fighting import (
    DEFENCE,
    Effects,
    Exchange,
    ExchangeStep,
    Health,
    Side,
    Strike,
    Verdict,
    Weapon,
    no_effects,
)
from engine.rules.plans import Plan
from engine.rules.sheets import Trait, exact_trait
from engine.text.durations import DAY
from engine.text.wording import number

_DEFEND, _NO_DEFENCE = "Defend", "No defence"


def _describe_roll(roll: Roll) -> str:
    """Write one of a fight's rolls on a line: its working, and its outcome if it has one."""
    if roll.outcome:
        name = "" if roll.outcome in (SUCCESS, FAILURE) else roll.outcome.name  # the verdict says as much
        working = roll.shown or Checks.describe_roll(roll)
        if discarded := roll.discarded:
            working = f"{discarded.shown or Checks.describe_roll(discarded)}, so the earlier roll stands"
        modifiers = describe_modifiers(roll.modifiers) if roll.shown else ""
        return " · ".join(filter(None, (roll.follow_up or roll.what, name, working, modifiers, roll.outcome.text)))
    if roll.shown:
        return roll.shown
    if steps := in_words(roll.steps):
        return " ".join(steps).replace("damage:", roll.what)
    return "" if roll.total is None else f"{roll.what} {roll.total}"


def _describe_values(steps: Sequence[FormulaStep]) -> str:
    """Write the values of an attack's secret steps with no formulas, such as "against Defence 3 · Margin 2"."""
    values = [(step.name, step.value) for step in steps if step.value is not None]
    text = " · ".join(f"{name[:1].upper()}{name[1:]} {number(value)}" for name, value in values)
    return f"against {text}" if values and values[0][0] == "defence" else text


@dataclass(frozen=True)
class Fights:
    """Implements the `Fights` protocol for a custom game."""

    checks: Checks
    creation: Creation

    def npc(self, blank: CustomSheet, strength: int) -> CustomSheet:
        """Return an NPC whose attributes are a new character's mean, moved by a quarter for each step of strength."""
        typical = self.creation.typical().numbers()
        attributes, skills = blank.stats.of_kind(ATTRIBUTES), blank.stats.of_kind(SKILLS)
        placed = self.creation.creation_rules.placed
        mean = round(sum(typical[stat.name] for stat in placed) / max(1, len(placed)))
        scores = {}
        for stat in attributes:
            average = mean if stat in placed else typical[stat.name]
            scores[stat.name] = stat.clamp(average + (strength - 1) * max(1, abs(average) // 4))
        sheet = blank.with_values(scores)

        untrained = blank.with_values({stat.name: typical[stat.name] for stat in attributes}).numbers()
        typical_points = sum(typical[stat.name] - untrained[stat.name] for stat in skills)
        weapon_skills = {weapon.skill for weapon in blank.rules.weapons.values()}
        weapon_skills_first = sorted(skills, key=lambda stat: stat.name not in weapon_skills)
        trained = distribute(typical_points * (strength + 1) // 2, sheet.numbers(), weapon_skills_first)
        return sheet.with_values({stat.name: trained[stat.name] for stat in skills})

    def is_down(self, sheet: CustomSheet) -> bool:
        """Return whether the file's `down` condition holds or, if it has none, whether health is at 0."""
        return display.is_down(sheet)

    @cached_property
    def _wound_counters(self) -> WoundCounters | None:
        """What stands for health in a game that has a `hit` and no health counter."""
        book = self.checks.book
        counters = WoundCounters.found_on(self.creation.blank, book.hit) if book.hit and not book.stats.health else None
        return counters if counters and counters.rises else None

    @cached_property
    def _other_hit_counters(self) -> list[Stat]:
        """The counters that a hit changes besides health, such as temporary hit points."""
        book = self.checks.book
        stats = (book.stats[name] for name in book.hit.change) if book.hit else ()
        return [stat for stat in stats if stat.kind == COUNTERS and stat is not book.stats.health]

    def health(self, sheet: CustomSheet) -> Health:
        """Return how hurt the character is, by the health counter, the counters that hits move, or damage taken."""
        if counters := self._wound_counters:
            readings = counters.readings(sheet)
            words = (f"{reading.name} {display.describe_reading(reading)}" for reading in readings)
            return Health(counters.healed(sheet, 1) is not sheet, ", ".join(words), display.health(sheet), readings)
        reading = display.health(sheet)
        others = sheet.counters(self._other_hit_counters) if self._other_hit_counters else ()
        shown = (reading, *(counter for counter in others if counter.value))
        words = (f"{counter.name} {display.describe_reading(counter)}" for counter in shown)
        return Health(reading.value != (reading.most or 0), ", ".join(words), reading)

    def _fight_step(self, sheet: CustomSheet, name: str, dice: Dice) -> tuple[FormulaStep, Evaluator]:
        """Evaluate one of the formulas under [fight] on this sheet."""
        node = self.checks.book.fight[name] or 0
        evaluator = Evaluator(sheet.numbers(names_in(node)), dice)
        return evaluator.step(name, node), evaluator

    def _roll(self, what: str, step: FormulaStep, evaluator: Evaluator, since: int = 0) -> Roll:
        """Make a roll from one evaluated step, with the dice that were thrown from index `since` on."""
        throws = tuple(evaluator.roller.throws[since:])
        return Roll(game=self.checks.book.file.id, what=what, steps=(step,), throws=throws, total=step.value)

    def initiative(self, sheet: CustomSheet, dice: Dice, effects: Effects = no_effects) -> tuple[Roll, int]:
        """Roll the file's formula for turn order, and return the roll with 0, since nothing breaks a tie."""
        roll = self._roll("Initiative", *self._fight_step(sheet, "initiative", dice))
        modifiers = effects(Side.ATTACKER, ())
        return roll.but(modifiers=modifiers, total=(roll.total or 0) + modifier_total(modifiers)), 0

    def _trait_for(self, sheet: CustomSheet, weapon: Weapon) -> Trait | None:
        """Return the trait that a weapon attacks with, or None if the sheet has no such trait."""
        return exact_trait(weapon.skill, sheet.stats.traits, self.checks.book.pairs_traits)

    def declare(self, sheet: CustomSheet, strike: Strike) -> Strike:
        """Return a declared attack unchanged, or refuse its weapon, modifiers or switches if they can't be used."""
        weapon = strike.weapon
        gear.require_available(sheet, weapon.name)
        if not weapon.skill and (strike.modifiers or strike.switches):
            raise Refusal(f"{weapon.name} always hits, so nothing can help or hinder it. Leave that out.")
        if weapon.skill and not self._trait_for(sheet, weapon):
            raise Refusal(
                f"{weapon.name} uses {weapon.skill}, which is no longer in the game. A GM can give it another."
            )
        self.checks.require_usable(strike.modifiers)
        return strike

    def defences(self, strike: Strike | None) -> Sequence[str]:
        """Return the only defence that a custom game offers: Defend against an attack, or else No defence."""
        return (_DEFEND,) if strike else (_NO_DEFENCE,)

    def best_defence(self, strike: Strike, target: CustomSheet) -> str:
        """Return Defend, which is the only defence against an attack in a custom game."""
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
        """Roll an attack's check, unless its weapon always hits, deal any damage, and return what happened."""
        exchange = Exchange({Side.ATTACKER: attacker, Side.TARGET: target}, effects=effects)
        if strike.weapon.skill:
            evaluator, secret = self._roll_to_hit(exchange, strike, defence == _DEFEND, dice)
        else:
            numbers = attacker.numbers(names_in(damage_formula(attacker, strike.weapon)))
            evaluator, secret = Evaluator(numbers, dice), set()
        return self._with_damage(exchange, strike, evaluator, secret, dice)

    def resolve_again(
        self, strike: Strike, check: Roll, attacker: CustomSheet, target: CustomSheet, dice: Dice
    ) -> Exchange[CustomSheet]:
        """Return what comes of an attack that missed, now that a follow-up has changed its check."""
        exchange = Exchange({Side.ATTACKER: attacker, Side.TARGET: target})
        attempt = FollowUps(self.checks.book).replayed(check, dice)
        secret = self._record_check(exchange, check, set(attempt.state.secret), [])
        return self._with_damage(exchange, strike, attempt.evaluator, secret, dice)

    def _with_damage(
        self, exchange: Exchange[CustomSheet], strike: Strike, evaluator: Evaluator, secret: set[str], dice: Dice
    ) -> Exchange[CustomSheet]:
        """Roll and deal the damage of a blow that hit."""
        if exchange.verdict is not Verdict.HIT:
            return exchange
        formula = damage_formula(exchange.sheets[Side.ATTACKER], strike.weapon)
        earlier_throws = len(evaluator.roller.throws)
        step = evaluator.step("damage", formula)
        exchange.victim = Side.TARGET
        exchange.dealt = max(0, min(limits.LARGEST_AMOUNT, step.value or 0))
        roll = self._roll("Damage", step, evaluator, earlier_throws)
        if self.checks.book.check.show and not roll.throws:  # such a game's cards show no formulas
            roll = roll.but(shown=f"Damage {exchange.dealt:,}")
        if secret & names_in(formula):
            self._record_roll(exchange, roll.but(total=None, shown=""), {"damage"})
        else:
            self._record_roll(exchange, roll.but(total=exchange.dealt), set())
        self._wound(exchange, exchange.dealt, False, dice)
        return exchange

    def _roll_to_hit(
        self, exchange: Exchange[CustomSheet], strike: Strike, defends: bool, dice: Dice
    ) -> tuple[Evaluator, set[str]]:
        """Roll the attack's check, and set the verdict.

        Return the evaluator that holds its lines, and the names in it that would give away the target's numbers.
        """
        book, effects, attacker = self.checks.book, exchange.effects, exchange.sheets[Side.ATTACKER]
        trait = self._trait_for(attacker, strike.weapon)
        assert trait is not None
        difficulty = self.checks.difficulty(None, None)
        defence_steps = []
        secret = set()
        if defends and book.fight["defence"] is not None:
            step, _ = self._fight_step(exchange.sheets[Side.TARGET], "defence", dice)
            difficulty = Difficulty(name="defence", value=step.value)
            defence_steps.append(step)
            secret.add(DIFFICULTY)
        on_every_roll = effects(Side.TARGET, ())
        cover = [modifier for modifier in effects(Side.TARGET, [DEFENCE]) if modifier not in on_every_roll]
        if cover:
            secret.add(MODIFIER)
        secret = book.check.with_dependents(secret)

        modifiers = (
            *strike.modifiers,
            *effects(Side.ATTACKER, trait.names_rolled(book.pairs_traits)),
            *(modifier.but(amount=-modifier.amount) for modifier in cover),
        )
        plan = Plan(trait, difficulty.but(switches=strike.switches), modifiers, is_attack=True)
        used_in_damage = names_in(damage_formula(attacker, strike.weapon))
        roll, attempt = self.checks.attempt(attacker, plan, dice, used_in_damage, secret)
        return attempt.evaluator, self._record_check(exchange, roll, secret, defence_steps)

    def _record_check(
        self, exchange: Exchange[CustomSheet], roll: Roll, secret: set[str], defence_steps: Sequence[FormulaStep]
    ) -> set[str]:
        """Record an attack's check and set its verdict. Return the secret names, with the outcomes that use them."""
        outcome_rules = self.checks.book.check.outcome_rules
        assert roll.outcome is not None
        exchange.check = roll
        exchange.verdict = Verdict.HIT if roll.success else Verdict.MISS
        if len(outcome_rules) > 2:  # with two, its name would only say hit or miss again
            exchange.outcome = roll.outcome.name
        secret = secret | {rule.outcome.name for rule in outcome_rules if secret & names_in(rule.when or 0)}
        roll = roll.but(
            steps=(*defence_steps, *roll.steps),
            difficulty=None,
            modifiers=() if MODIFIER in secret else roll.modifiers,
            consequences=None,
            state=None,
            discarded=roll.discarded and roll.discarded.but(steps=(), throws=(), difficulty=None, modifiers=()),
        )
        self._record_roll(exchange, roll, secret | {step.name for step in defence_steps})
        return secret

    def _record_roll(self, exchange: Exchange[CustomSheet], roll: Roll, secret: set[str]) -> None:
        """Record the attacker's roll, which its player can read, and apart from it the steps that are secret."""
        has_secret_dice = bool(secret & {"damage", *self.checks.book.check.lines_with_dice})
        open_steps = tuple(step for step in roll.steps if step.name not in secret)
        exchange.rolled(Side.ATTACKER, roll.but(steps=open_steps, throws=() if has_secret_dice else roll.throws))
        if secret_steps := tuple(step for step in roll.steps if step.name in secret):
            kind = "against" if self.checks.book.check.show else "working"  # such a game's cards show no formulas
            exchange.happenings.append(ExchangeStep(side=Side.ATTACKER, kind=kind, steps=secret_steps))

    def _wound(self, exchange: Exchange[CustomSheet], amount: int, direct: bool, dice: Dice) -> None:
        """Take damage, less armour unless it is direct, off the target's health, or else apply the file's `hit`."""
        sheet = exchange.sheets[Side.TARGET]
        armour = 0
        if not direct:
            step, _ = self._fight_step(sheet, "armour", dice)
            armour = max(0, step.value or 0)
        taken = max(0, amount - armour)
        exchange.note(Side.TARGET, "wound", dealt=amount, armour=armour)
        if (hit := self.checks.book.hit) is None:
            exchange.sheets[Side.TARGET] = self._with_health_moved(sheet, -taken)
        elif taken:
            self._apply_hit(exchange, hit, taken, dice)
        if display.is_down(exchange.sheets[Side.TARGET]) and not display.is_down(sheet):
            exchange.note(Side.TARGET, "down")

    def _apply_hit(self, exchange: Exchange[CustomSheet], hit: ConsequenceRule, damage: int, dice: Dice) -> None:
        """Apply the file's `hit` consequences for this damage to the target, and record them in the exchange."""
        sheet = exchange.sheets[Side.TARGET]
        evaluator = Evaluator(sheet.numbers(hit.uses) | {DAMAGE: damage}, dice)
        amounts = hit.work_out(lambda _, formula: evaluator.value(formula).total)
        if throws := tuple(evaluator.roller.throws):
            exchange.rolled(Side.TARGET, Roll(game=self.checks.book.file.id, what="Hit", throws=throws))
        health_name = sheet.stats.health.name if sheet.stats.health else ""
        if amounts.change.get(health_name, 0) < 0:  # it goes on below 0, so that one hit of several can be undone
            sheet = self._with_health_moved(sheet, amounts.change[health_name])
            amounts = amounts.but(change={name: by for name, by in amounts.change.items() if name != health_name})
        applied = apply_amounts(amounts, sheet)
        exchange.sheets[Side.TARGET] = applied.sheet
        for move in applied.moves:
            if move.name != health_name and move.before != move.after:
                exchange.note(Side.TARGET, "moved", move.name, before=move.before, after=move.after)
        if applied.effect:
            exchange.new_effects.append(applied.effect)
            exchange.note(Side.TARGET, "effect", applied.effect.name)

    @staticmethod
    def describe_step(happening: ExchangeStep, redacted: bool) -> str:
        """Describe one step of an attack or an injury. If `redacted`, leave out the sheet's own numbers."""
        if roll := happening.roll:
            # An outcome's text speaks to whoever rolled, so players are not shown an NPC's.
            return _describe_roll(roll.but(public_text="").without_numbers() if redacted else roll)
        if happening.kind == "down":
            return "is down"
        if happening.kind == "effect":
            return f"gets {happening.name}"
        if happening.kind == "no switches":
            return f"goes without {happening.name}, which can't be used again now"
        if happening.kind == "left out":
            return describe_left_out(happening.name)
        if redacted:
            return ""
        if happening.kind == "stopped":
            return f"{happening.name} can go no further"
        if happening.kind in ("ticked", "unticked"):
            return f"{happening.name} {happening.kind}"
        if happening.kind == "moved":
            return f"{happening.name} {happening.numbers['before']:,} → {happening.numbers['after']:,}"
        if happening.kind == "against":
            return _describe_values(happening.steps)
        if happening.steps:
            return " · ".join(["Working", *in_words(happening.steps)])
        dealt, armour = happening.numbers["dealt"], happening.numbers["armour"]
        return f"takes {max(0, dealt - armour)}" + (f" ({dealt} − {armour} armour)" if armour else "")

    def damage(
        self, sheet: CustomSheet, amount: int, direct: bool, dice: Dice, effects: Effects = no_effects
    ) -> Exchange[CustomSheet]:
        """Apply damage that comes from no attack, less armour unless it is direct, and return what happened."""
        exchange = Exchange({Side.TARGET: sheet})
        self._wound(exchange, amount, direct, dice)
        return exchange

    def _with_health_moved(self, sheet: CustomSheet, by: int) -> CustomSheet:
        """Return the sheet with its health moved. Damage goes on below 0, and healing starts from 0."""
        reading, stat = display.health(sheet), sheet.stats.health
        if stat is None:
            return sheet.but(wounds=max(0, min(limits.LARGEST_NUMBER, reading.value - by)))
        overkill = max(0, -(stored_value(sheet.values, stat) or 0))
        start = reading.value if by > 0 else reading.value - overkill
        value = max(-limits.LARGEST_NUMBER, min(reading.most or 0, start + by))
        return with_counters(sheet, {reading.name: value}) if value != start else sheet

    def heal(self, sheet: CustomSheet, amount: int) -> CustomSheet:
        """Return the sheet with its health, or the counters that hits move, restored by this amount."""
        healed = self._with_health_moved(sheet, amount)
        if counters := self._wound_counters:
            healed = counters.healed(healed, amount)
        return healed if self.health(healed).is_hurt else healed.but(rested=0)

    def rest(self, sheet: CustomSheet, minutes: int) -> CustomSheet:
        """Return the sheet healed by the file's `recovery` for each full day. Minutes left over carry forward."""
        recovery = self.checks.book.fight["recovery"]
        if recovery is None:
            return sheet
        days, carried = divmod(sheet.rested + minutes, DAY)
        daily = Evaluator(sheet.numbers(names_in(recovery)), lambda _: 1).value(recovery).total
        return self.heal(sheet.but(rested=carried), days * max(0, daily))
