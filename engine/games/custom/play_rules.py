"""Parsing all that is rolled or chosen in a custom game: its check, switches, follow-ups and actions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from engine.dice.tree import Node, Pool, has_dice, names_in, walk
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.card_text import with_lines
from engine.games.custom.choices import Choice, read_choice
from engine.games.custom.follow_up_rules import FollowUpRule, read_follow_up
from engine.games.custom.formulas import (
    AMOUNT,
    ATTACK,
    DIFFICULTY,
    GIVEN,
    MODIFIER,
    SUCCESS,
    TICKED,
    Formulas,
    Scope,
    at,
    steps_in,
)
from engine.games.custom.mistakes import checking, has_mistakes, report
from engine.games.custom.roll_rules import (
    IN_A_CHECK,
    Lines,
    RollRules,
    formulas_of,
    read_lines,
    read_outcomes,
    read_show,
)
from engine.games.custom.sharing import shared
from engine.games.custom.stats import ON_THE_SHEET, Stats, require_name, require_trait
from engine.games.custom.targets import TargetRule, read_target
from engine.rules.consequences import GameAction
from engine.text.names import Named, exact, key

MOST_CHECK_STEPS, MOST_POOLS = 1500, 60
_IN_AN_ACTION = f"{ON_THE_SHEET}, the switches, its own lines, amount, difficulty, modifier, and those of its check"


@dataclass(frozen=True, eq=False)
class ActionRule:
    """A parsed action."""

    listed: GameAction
    choice: Choice
    rules: RollRules
    difficulty: str | Node | None  # the name of one under [difficulties], or a formula
    target: TargetRule | None


class PlayRules:
    """A game's check, switches, follow-ups and actions, each of whose formulas can use names from the others."""

    def __init__(self, file: file_schema.GameFile, stats: Stats, formulas: Formulas) -> None:
        self._file, self._stats, self._formulas = file, stats, formulas
        for heading, entries in (("switches", file.switches), ("after", file.after), ("roll", file.roll)):
            for name, entry in entries.items():
                formulas.declare(heading, Named(name, entry.about, entry.aliases))
        self.new_words = formulas.new_words(AMOUNT, SUCCESS)
        self._on_sheet = Scope(formulas, stats, ON_THE_SHEET)
        self._action_lines = self._spell_action_lines()
        self.check_words = formulas.new_words(ATTACK, TICKED).difference(self._action_lines)
        self.line_names = {*file.roll, *self._action_lines.values()}

        self.follow_ups = self._read_follow_ups()
        self.check = self._read_check()
        self._check_size = _size_of(self.check.formulas)
        self.switches = {name: self._read_switch(name, entry) for name, entry in file.switches.items()}
        self.actions: dict[str, ActionRule] = {}
        self._action_keys: dict[str, str] = {}
        for name, action in file.actions.items():
            with at("actions", name):
                self.actions[name] = self._read_action(name, action)
        self.check_words_in_use = tuple(filter(self._is_used, self.check_words))

    @property
    def known_before_dice(self) -> set[str]:
        """The names that a check's first line can use."""
        return {*self._stats, *self._file.switches, *self._file.after, *GIVEN, *self.check_words}

    @property
    def known_after_dice(self) -> set[str]:
        """The names that a check's outcomes can use."""
        return {*self.known_before_dice, *self._file.roll}

    def _is_used(self, name: str) -> bool:
        """Return whether the check, or any action, switch or follow-up, uses this name."""
        rolls = (self.check, *(action.rules for action in self.actions.values()))
        uses: list[Collection[str]] = [rules.all_uses for rules in rolls]
        uses += [switch.uses for switch in self.switches.values()]
        uses += [follow_up.uses for follow_up in self.follow_ups.values()]
        return any(name in names for names in uses)

    def _spell_action_lines(self) -> dict[str, str]:
        """Return one spelling for each name that actions give their lines, by key, so that a follow-up can name it."""
        spellings = {key(name): name for name in self._file.roll}
        for action in self._file.actions.values():
            for name in action.roll:
                spellings.setdefault(key(name), name)
        return spellings

    def _after_dice(self, scope: Scope) -> Scope:
        """Return the scope with `success` added, for formulas that are evaluated once the outcome is known."""
        return replace(scope, usable={*scope.usable, *self.new_words & {SUCCESS}})

    def _read_follow_ups(self) -> dict[str, FollowUpRule]:
        """Parse the entries under the file's [after], by name."""
        usable = {*self.known_after_dice, *self.line_names, *self.new_words & {SUCCESS}}
        local = {name: line for name, line in self._action_lines.items() if name not in self._formulas.names}
        scope = Scope(self._formulas, usable, f"{IN_A_CHECK}, and success", local)
        aliases = {name: entry.aliases for name, entry in self._file.roll.items()}
        lines = [Named(name, aliases=aliases.get(name, ())) for name in self._action_lines.values()]
        rules = {}
        for name, entry in self._file.after.items():
            with at("after", name):
                rules[name] = read_follow_up(name, entry, self._stats, scope, lines)
        return rules

    def _fitting(self, lines: Collection[str]) -> list[FollowUpRule]:
        """Return the follow-ups that name no other lines than these."""
        others = self.line_names.difference(lines)
        return [rule for rule in self.follow_ups.values() if rule.uses.isdisjoint(others)]

    def _read_check(self) -> RollRules:
        """Parse the file's [roll], [[outcomes]] and [check] into the rules of a plain check."""
        file = self._file
        scope = Scope(self._formulas, self.known_before_dice, IN_A_CHECK)
        lines = read_lines({name: entry.formula for name, entry in file.roll.items()}, scope)
        scope = replace(scope, usable=self.known_after_dice)
        outcome_rules = read_outcomes(file.outcomes, self._stats, scope, self._after_dice(scope))
        with at("check", "opposed"):
            opposed = None if file.check.opposed is None else scope.read(file.check.opposed)
        with at("check", "show"):
            show = read_show(file.check.show, self._after_dice(scope))
        uses = frozenset[str]().union(*map(names_in, formulas_of(lines, outcome_rules, opposed)))
        check = shared(RollRules(lines, outcome_rules, uses, opposed, show, self._fitting(file.roll)), "check")
        with at("roll"):
            self._check_quick(*_size_of(check.formulas), check.uses, "a check")
        return check

    def _check_quick(self, steps: int, pools: int, uses: Collection[str], what: str) -> None:
        """Report a roll whose formulas, with the stats that they use, have too many operators or pools of dice."""
        if steps + self._stats.steps(self._stats.needed_for(uses)) > MOST_CHECK_STEPS or pools > MOST_POOLS:
            report(f"{what} can take {MOST_CHECK_STEPS:,} names and operators, and {MOST_POOLS} pools.")

    def _read_switch(self, name: str, entry: file_schema.Switch) -> Choice:
        """Parse the condition, cost and consequences of one entry under the file's [switches]."""
        before_dice = Scope(self._formulas, self.known_before_dice, f"{ON_THE_SHEET}, and {', '.join(GIVEN)}")
        after_dice = self._after_dice(Scope(self._formulas, self.known_after_dice, IN_A_CHECK))
        with at("switches", name):
            return read_choice(name, entry, self._stats, self._on_sheet, before_dice, after_dice, has_check=True)

    def _read_difficulty(self, typed: str, scope: Scope) -> str | Node:
        """Return the name of the file's difficulty that was typed, or else parse the text as a formula."""
        levels = [Named(name, aliases=entry.aliases) for name, entry in self._file.difficulties.items()]
        level = exact(typed, levels) if typed[:1].isalpha() else None
        return level.name if level else scope.read(typed, dice=False)

    def _read_target(self, entry: file_schema.Target | None, scope: Scope) -> TargetRule | None:
        """Parse what an action or an outcome does to its targets, or return None if it has no `target`."""
        if entry is None:
            return None
        with at("target"):
            may_use_it = DIFFICULTY in self.check.uses or has_mistakes(("roll",), ("outcomes",))
            if entry.difficulty is not None and not may_use_it:
                report("No formula of the game's check uses difficulty, so leave it out.", "difficulty")
            return read_target(entry, self._stats, scope, self._file.check.traits > 1, self._read_difficulty)

    def _read_action(self, name: str, entry: file_schema.Action) -> ActionRule:
        """Parse one entry under the file's [actions], reporting its mistakes."""
        for spelling in (name, *entry.aliases):
            if (other := self._action_keys.setdefault(key(spelling), name)) != name:
                report(f"{other} has that name already. Give one of them another.")
        has_check = bool(entry.check)
        traits = []
        for position, typed in enumerate(() if isinstance(entry.check, bool) else entry.check, 1):
            with checking("check", position):
                traits.append(require_trait(typed, self._stats, self._file.check.traits > 1))
        amount = self.new_words & {AMOUNT}
        with_amount = Scope(self._formulas, {*self._stats, *amount}, f"{ON_THE_SHEET}, and amount")
        without_check = {*self._stats, *self._file.switches, *self._file.after, DIFFICULTY, MODIFIER}
        scope = Scope(self._formulas, (self.known_after_dice if has_check else without_check) | amount, _IN_AN_ACTION)
        own_lines, scope = self._read_own_lines(entry, scope)
        after_dice = self._after_dice(scope)
        rules = self._read_roll(entry, own_lines, scope, after_dice)
        choice = read_choice(name, entry, self._stats, self._on_sheet, with_amount, after_dice, has_check)
        with at("difficulty"):
            difficulty = None if entry.difficulty is None else self._read_difficulty(entry.difficulty, with_amount)
        target = self._read_target(entry.target, after_dice)
        if target and target.save and any(other.save for other in rules.targets):
            report("The action's target has a save, so those of its outcomes can't have one too.")

        targets = [*rules.targets, *([target] if target else [])]
        rules = shared(replace(rules, also_uses=shared(choice.uses.union(target.uses if target else ()))))
        in_difficulty = set() if difficulty is None or isinstance(difficulty, str) else names_in(difficulty)
        listed = GameAction(
            name,
            entry.about,
            entry.aliases,
            has_check=has_check,
            traits=tuple(traits),
            has_targets=bool(targets),
            takes_amount=bool(amount.difference(dict(own_lines)) & (rules.all_uses | in_difficulty)),
            takes_difficulty=difficulty is None and DIFFICULTY in rules.all_uses,
            while_down=bool(entry.while_down),
            while_up=entry.while_down in (False, "too"),
            keeps_npcs_turn=entry.while_down is True,
            in_fight=entry.in_fight,
        )
        return shared(ActionRule(shared(listed), choice, rules, difficulty, target))

    def _read_own_lines(self, entry: file_schema.Action, scope: Scope) -> tuple[Lines, Scope]:
        """Parse an action's `roll`, and return its lines with the scope of whatever comes after them."""
        local: dict[str, str] = {}
        for typed in entry.roll:
            with checking("roll", typed):
                if key(typed) in local:
                    raise Refusal("This is given twice.")
                if entry.check or self._action_lines[key(typed)] not in self._file.roll:
                    self._formulas.require_free(typed)
            local[key(typed)] = self._action_lines[key(typed)]
        scope = replace(scope, usable=set(scope.usable).difference(local), local=local)
        lines = read_lines({local[key(typed)]: line.formula for typed, line in entry.roll.items()}, scope)
        return lines, replace(scope, usable={*scope.usable, *local.values()})

    def _read_roll(self, entry: file_schema.Action, own_lines: Lines, scope: Scope, after_dice: Scope) -> RollRules:
        """Build an action's roll from its own lines, outcomes and `show`, on top of the game's check if it has one."""
        base = self.check if entry.check else RollRules((), (), frozenset())
        outcome_rules = read_outcomes(entry.outcomes, self._stats, scope, after_dice)
        for index, outcome in enumerate(entry.outcomes):
            with at("outcomes", index + 1):
                target = self._read_target(outcome.target, after_dice)
                outcome_rules[index] = shared(replace(outcome_rules[index], target=target))
        with at("show"):
            show = read_show(entry.show, after_dice)
        if not show and (base.show or not entry.check):  # else its lines are shown in full, as the check's are
            show = with_lines(base.show, _lines_to_show(own_lines))
        lines = [*base.lines, *own_lines]
        own_formulas = [*(formula for _, formula in own_lines), *(rule.when or 0 for rule in outcome_rules)]
        uses = frozenset[str]().union(*map(names_in, own_formulas), base.line_uses if outcome_rules else base.uses)
        rules = RollRules(
            lines, outcome_rules or base.outcome_rules, shared(uses), None, show, self._offered(entry, lines)
        )
        steps, pools = _size_of(own_formulas)
        if entry.check:
            steps, pools = steps + self._check_size[0], pools + self._check_size[1]
        if own_formulas:
            self._check_quick(steps, pools, uses, "An action, with its check,")
        return rules

    def _offered(self, entry: file_schema.Action, lines: Lines) -> Sequence[FollowUpRule]:
        """Return the follow-ups that an action offers: those that it lists, or else all that fit if it has a check."""
        fitting = self._fitting([name for name, _ in lines])
        if entry.after is None:
            return fitting if entry.check else ()
        known = [Named(name, aliases=follow_up.aliases) for name, follow_up in self._file.after.items()]
        names = []
        for position, typed in enumerate(entry.after, 1):
            with checking("after", position):
                name = require_name(typed, known, "a follow-up under [after]")
                names.append(name)
                of_a_check = {*GIVEN, *self.check_words} - {DIFFICULTY, MODIFIER}
                needs_check = not self.follow_ups[name].uses.isdisjoint(of_a_check)
                if self.follow_ups[name] not in fitting or (needs_check and not entry.check):
                    raise Refusal(f"{name} uses a line or a check that this action does not roll.")
        return [rule for rule in fitting if rule.name in names]


def _lines_to_show(lines: Lines) -> list[str]:
    """Return the lines that throw dice, and the last of all if there are any."""
    with_dice = [name for name, formula in lines if has_dice(formula)]
    return list(dict.fromkeys((*with_dice, lines[-1][0]))) if with_dice else []


def _size_of(formulas: Sequence[Node]) -> tuple[int, int]:
    """Return how many names and operators these formulas have, and how many pools."""
    pools = sum(isinstance(node, Pool) for formula in formulas for node in walk(formula))
    return sum(map(steps_in, formulas)), pools
