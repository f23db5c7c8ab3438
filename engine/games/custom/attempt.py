"""Working out one roll in a custom game: its lines, its outcome, its consequences and the words on its card."""

from collections.abc import Collection, Mapping, Sequence

from engine.dice.consequences import Amounts, Consequences, Copies, FallenDie, LineValues, RollState, paying
from engine.dice.operations import Value, plain
from engine.dice.replay import RecordingRoller
from engine.dice.rolls import Dice, FormulaStep, Roll
from engine.dice.tree import Name, Node, Operation, names_in
from engine.errors import Refusal
from engine.games.custom.card_text import Placeholder
from engine.games.custom.choices import Choice
from engine.games.custom.consequences import NO_CONSEQUENCE_RULE, ConsequenceRule, apply_amounts
from engine.games.custom.evaluation import Evaluator
from engine.games.custom.formulas import DIFFICULTY, SKILL, SUCCESS
from engine.games.custom.roll_rules import OutcomeRule, RollRules
from engine.games.custom.rulebook import Rulebook
from engine.games.custom.secrecy import Sources
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.targets import TargetRule
from engine.text.wording import number, plus, signed

MOST_DICE_TO_FOLLOW_UP = 100
_MOST_STEPS_KEPT = 100
_FACES_SHOWN = 30
_NO_CONSEQUENCES = Consequences()
_NO_COPIES = Copies()


class Attempt:
    """One roll in progress. It starts from a `RollState`, which has no dice yet unless the roll is being redone."""

    def __init__(self, book: Rulebook, rules: RollRules, state: RollState, dice: Dice) -> None:
        self.book, self.rules, self.state = book, rules, state
        self._recorder = RecordingRoller(dice, state.numbers, rules.pools, state.dice) if rules.follow_ups else None
        self.evaluator = Evaluator(state.numbers, dice, state.labels, self._recorder)
        self._steps: list[FormulaStep] = []
        self._outcome_rule: OutcomeRule | None = None

    @property
    def fallen(self) -> Sequence[FallenDie]:
        """The dice of its lines, if it has any follow-ups."""
        return self._recorder.fallen if self._recorder else ()

    def evaluate(self, name: str, formula: Node) -> int:
        """Return a formula's total. One with dice is kept under this name, to be shown, unless it is secret."""
        if isinstance(formula, int):
            return formula
        if not formula.has_dice or self._is_secret(formula):
            return self.evaluator.value(formula).total
        self._steps.append(self.evaluator.step(name, formula))
        return self._steps[-1].value or 0

    def _is_secret(self, formula: Node) -> bool:
        """Return whether a formula uses any name whose value players must not learn."""
        return bool(self.state.secret) and not names_in(formula).isdisjoint(self.state.secret)

    def see(self, sheet: CustomSheet, names: Collection[str], success: bool | None = None) -> None:
        """Let later formulas read these names from this sheet, and `success` as given."""
        numbers = {**self.evaluator.roller.numbers, **(sheet.numbers(names) if names else {})}
        if SUCCESS in self.book.play.new_words:
            numbers[SUCCESS] = int(bool(success))
        self.evaluator.roller.numbers = numbers

    def replay(self) -> None:
        """Work out its lines from their recorded dice, with nothing to show. A fresh roll still has their values."""
        if self._recorder and self.state.lines.by_name:
            self._recorder.held.update(self.state.lines.by_name)
            self._recorder.fallen += self.state.lines.fallen
            return
        for name, formula in self.rules.lines:
            self.evaluator.roller.held[name] = self.evaluator.value(formula)
            self._add_to(name)

    def _add_to(self, line: str) -> str:
        """Add to a line what follow-ups have added, and return that as it is shown."""
        held, shown = self.evaluator.roller.held, ""
        for addition in self.state.additions:
            if addition.line == line:
                held[line] = Value(held[line].total + addition.amount, held[line].dice)
                shown += f" {plus(addition.amount)} {addition.follow_up}"
        return shown

    def roll_lines(self, known_lines: Mapping[str, FormulaStep]) -> None:
        """Work out its lines, apart from any that are known. One that may be secret has no other shown inside it."""
        evaluator, held = self.evaluator, self.evaluator.roller.held
        fixed_notation, inlined_in = self.rules.fixed_notation, self.rules.inlined_in
        for name, formula in self.rules.lines:
            if known := known_lines.get(name):
                held[name] = plain(known.value or 0)
                self._steps.append(FormulaStep(name, evaluator.notation(formula, known.notation), known.value))
                continue
            held[name] = evaluator.value(formula)
            added = self._add_to(name) if self.state.additions else ""
            notation = evaluator.notation(formula, fixed_notation.get(name)) + added
            sum_line = inlined_in.get(name)
            if sum_line and sum_line not in self.state.secret and notation:
                is_a_sum = added or isinstance(formula, Operation)
                evaluator.inlined_lines[name] = f"({notation})" if is_a_sum else notation
            else:
                self._steps.append(FormulaStep(name, notation, held[name].total))

    def judge(self, roll: Roll) -> Roll:
        """Return the roll with its total, and the first outcome whose condition holds."""
        rules, evaluator = self.rules, self.evaluator
        tried = []
        for rule in rules.outcome_rules:
            tried.append(rule)
            if rule.when is None or evaluator.value(rule.when).total:
                break
        fields: dict[str, object] = {}
        has_total = rules.lines_with_dice or not roll.action
        if has_total and rules.total_line not in self.state.secret:
            fields = {"total": evaluator.roller.held[rules.total_line].total, "total_name": rules.total_name}
            if self.book.sources(rules).line_copies_sheet(rules.total_line):
                fields["total_is_copied"] = True
        if not tried:
            return roll.but(**fields)
        reached = self._outcome_rule = tried[-1]
        # A plain failure has no condition of its own, so show what a success needed.
        shown = reached if reached.when is not None or reached.outcome.success else rules.weakest_success
        for rule in tried:
            if rule.when is not None and (rule is shown or rule.has_dice):
                notation = evaluator.condition(rule.when, rules.total_line)
                is_needed = rule.outcome.success
                is_better = is_needed and rule is not rules.weakest_success
                self._steps.append(FormulaStep(rule.outcome.name, notation, None, is_needed, is_better))
        return roll.but(outcome=reached.outcome, **fields)

    def oppose(self, roll: Roll) -> Roll:
        """Return the roll with the total that this side of an opposed check compares."""
        opposed = self.rules.opposed or 0
        step = self.evaluator.step("opposed", opposed)
        if isinstance(opposed, Name) and opposed.name in self.book.file.roll:
            total_name = self.rules.total_name if opposed.name == self.rules.total_line else ""
        else:
            total_name = "margin" if isinstance(opposed, Operation) and opposed.symbol == "−" else "score"
            self._steps.append(step)
        roll = roll.but(total=step.value, total_name=total_name, opposed=True)
        return roll.but(total_is_copied=True) if self.book.sources(self.rules).copies_sheet(opposed) else roll

    @property
    def outcome_index(self) -> int:
        """The position of the outcome reached among the roll's outcomes, or 0 if none has been."""
        return self.rules.outcome_rules.index(self._outcome_rule) if self._outcome_rule else 0

    def consequences(
        self,
        sheet: CustomSheet,
        roll: Roll,
        choices: Sequence[Choice],
        target: TargetRule | None = None,
        with_outcome: bool = True,
    ) -> Consequences:
        """Work out what follows from these choices and from the outcome, all on the sheet as it is given."""
        outcome = self._outcome_rule if with_outcome else None
        if not (choices or target or self.rules.targets or (outcome and outcome.consequences)):
            return _NO_CONSEQUENCES
        parts = [*(choice.consequences for choice in choices), target]
        parts += [outcome.consequences, outcome.target] if outcome else []
        if not (any(parts) or any(choices) or self.rules.targets):
            return _NO_CONSEQUENCES
        self.see(sheet, [name for part in parts if part for name in part.uses], roll.success)
        checked = self.state.checked
        own = []
        for choice in (choice for choice in choices if choice.consequences):
            amounts = choice.consequences.work_out(self.evaluate, checked)
            is_follow_up = any(choice is rule.choice for rule in self.rules.follow_ups)
            follows_roll = not is_follow_up and self.follows_roll(choice.consequences)
            own.append(amounts.but(follows_roll=True) if follows_roll else amounts)
        targets = target.work_out(self.evaluate, checked) if target else None
        if targets and self.follows_roll(target):
            targets = targets.but(amounts=targets.amounts.but(follows_roll=True))
        outcome_target = outcome.target if outcome else None
        outcome_rule = outcome.consequences if outcome else NO_CONSEQUENCE_RULE
        return _NO_CONSEQUENCES.but(
            own=tuple(filter(None, own)),
            targets=targets,
            outcome=self._outcome_amounts(outcome_rule, sheet) if outcome_rule else _NO_CONSEQUENCES.outcome,
            outcome_targets=outcome_target.work_out(self.evaluate, checked) if outcome_target else None,
            copies=self._copies(choices, outcome_rule, target),
        )

    def follows_roll(self, rule: ConsequenceRule | TargetRule | None) -> bool:
        """Return whether these consequences use anything that a follow-up can change."""
        if not (rule and self.rules.follow_ups):
            return False
        play = self.book.play
        return not rule.uses.isdisjoint((*self.evaluator.roller.held, *play.follow_ups, *play.new_words & {SUCCESS}))

    @property
    def outcome_parts(self) -> list[ConsequenceRule | TargetRule | None]:
        """The reached outcome's consequences for the roller and for targets, or nothing if none is reached."""
        return [self._outcome_rule.consequences, self._outcome_rule.target] if self._outcome_rule else []

    def _outcome_amounts(self, rule: ConsequenceRule, sheet: CustomSheet) -> Amounts:
        """Work out an outcome's consequences. A tick that the skill has already is none, so the check stays quick."""
        amounts = rule.work_out(self.evaluate, self.state.checked)
        if rule.tick is None:
            return amounts
        is_ticked, skills = bool(self.evaluate("tick", rule.tick)), self.state.checked.get(SKILL, ())
        ticks = {name: is_ticked for name in skills if sheet.has_tick([name]) != is_ticked}
        return amounts.but(ticks=ticks) if ticks else amounts

    def _copies(self, choices: Sequence[Choice], outcome: ConsequenceRule, target: TargetRule | None) -> Copies | None:
        """Return the consequences that would give away the roller's numbers or a secret difficulty, if any would."""
        stats, secret = self.book.stats, self.state.secret
        if not (secret or target or self.rules.targets or self.book.file.party):
            return None
        sources = Sources(stats, self.rules.lines, secret) if secret else self.book.sources(self.rules)
        rules = [*(choice.consequences for choice in choices), outcome]
        own = [pair for rule in rules for pair in rule.named_formulas]
        on_targets = [pair for rule in (target, *self.rules.targets) if rule for pair in rule.named_formulas]
        # A player knows their own dice, so those don't hide a difficulty.
        of_difficulty = [name for name, formula in own if self._is_secret(formula)]
        copies = _NO_COPIES.but(
            in_cost=tuple(sources.copied_to_party(pair for choice in choices for pair in choice.cost.items())),
            to_party=tuple(sources.copied_to_party(own)),
            to_targets=tuple(name for name, formula in on_targets if sources.copies_sheet(formula)),
            to_party_by_targets=tuple(sources.copied_to_party(on_targets)),
            of_difficulty=tuple(stat for name in of_difficulty for stat in self.state.checked.get(name, (name,))),
        )
        return copies if any(copies.__dict__.values()) else None

    def finish(self, roll: Roll, sheet: CustomSheet, consequences: Consequences | None = None) -> Roll:
        """Return the roll with its working, its consequences, its words, and what a follow-up would need."""
        state = None
        if self._recorder and len(self._recorder.fallen) <= MOST_DICE_TO_FOLLOW_UP:
            # A follow-up changes the numbers that the lines may use, so only a first roll keeps their values.
            is_first = not any(map(self.state.numbers.get, self.book.play.follow_ups))
            lines = LineValues(dict(self._recorder.held), tuple(self._recorder.fallen)) if is_first else LineValues()
            state = self.state.but(dice=self._recorder.recorded, outcome_index=self.outcome_index, lines=lines)
        steps = tuple(self._steps[:_MOST_STEPS_KEPT])
        throws = tuple(self.evaluator.roller.throws[:_MOST_STEPS_KEPT])
        consequences = consequences if consequences is not _NO_CONSEQUENCES and consequences else None
        words = self._words(roll, sheet, consequences)
        return roll.but(steps=steps, throws=throws, consequences=consequences, state=state, **words)

    def _words(self, roll: Roll, sheet: CustomSheet, consequences: Consequences | None) -> dict[str, object]:
        """Return the roll's fields that hold the file's `show` and `text`, written for the sheet as it will be."""
        show, rule = self.rules.show, self._outcome_rule
        text = rule.text if rule and rule.text.has_formulas else None
        if not (show or text):
            return {}
        on_sheet = sheet.stats.keys() & (show.uses | text.uses if text else show.uses)
        if on_sheet and consequences:
            sheet = _sheet_after_consequences(sheet, consequences)
        self.see(sheet, on_sheet, roll.success)
        secret: Collection[str] = self.state.secret
        if roll.opposed:  # it has a rival in place of a difficulty, and at first no outcome. What it compares is shown
            unknown = {DIFFICULTY} if roll.outcome else {DIFFICULTY, SUCCESS}
            secret = self.rules.with_dependents(unknown) - names_in(self.rules.opposed or 0)
        fields: dict[str, object] = {"shown": show.write(self._write, secret)}
        if text and roll.outcome:
            fields["outcome"] = roll.outcome.but(text=text.write(self._write, secret))
            fields["public_text"] = text.write(self._write, text.uses)
        return fields

    def _write(self, placeholder: Placeholder) -> str | None:
        """Write a value for a card: the faces of a line that is only dice, and otherwise the total.

        A condition gives no text if it holds, and None if it does not.
        """
        formula = placeholder.formula
        try:
            value = self.evaluator.value(formula)
        except Refusal:
            return None if placeholder.is_condition else "?"
        if placeholder.is_condition:
            return "" if value.total else None
        if not (type(formula) is Name and formula.name in self.rules.lines_of_only_dice):
            return signed(value.total) if placeholder.is_signed else number(value.total)
        shown = value.dice[:_FACES_SHOWN]
        if placeholder.is_signed:
            faces = ", ".join([signed(face) if face else "0" for face in shown]) or "no dice"
        else:
            faces = ", ".join(map(number, shown)) or "no dice"
        if len(value.dice) > _FACES_SHOWN:
            faces += f" and {len(value.dice) - _FACES_SHOWN} more"
        added = value.total - sum(value.dice)
        return f"{faces} {plus(added)}" if added else faces


def _sheet_after_consequences(sheet: CustomSheet, consequences: Consequences) -> CustomSheet:
    """Return the sheet as a roll's cost and consequences would leave it, less any that reveal a difficulty."""
    secret = consequences.copies.of_difficulty if consequences.copies else ()
    for amounts in (paying(consequences.cost), *consequences.own, consequences.outcome):
        sheet = apply_amounts(amounts.without(secret), sheet).sheet if amounts else sheet
    return sheet
