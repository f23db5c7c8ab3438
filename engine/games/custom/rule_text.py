"""A custom game's consequences, follow-ups and actions in words, for its pages of rules."""

import re

from engine.games.custom.choices import Choice, describe_cost
from engine.games.custom.consequences import ConsequenceRule
from engine.games.custom.follow_up_rules import FollowUpRule
from engine.games.custom.play_rules import ActionRule
from engine.games.custom.roll_rules import RollRules
from engine.games.custom.stats import Stats
from engine.games.custom.targets import TargetRule
from engine.text.wording import listed

_CONDITION = re.compile(r"\{when ([^{}]*)\}")


def of_text(text: str) -> str:
    """Return an outcome's text with each condition in words, so that "{when hurt}Ouch" is "if hurt: Ouch"."""
    return _CONDITION.sub(r"if \1: ", text)


def of_consequences(rule: ConsequenceRule) -> list[str]:
    """Describe consequences for a page of rules, as phrases such as "Luck changes by 1"."""
    phrases = [f"{name} changes by {formula}" for name, formula in rule.change.items()]
    phrases += [f"{name} becomes {formula}" for name, formula in rule.set.items()]
    phrases += [f"refills {listed(rule.refill)}"] if rule.refill else []
    if rule.tick is not None:
        phrases.append(f"the skill is then ticked if {rule.tick}" if rule.tick else "unticks the skill")
    return [*phrases, f"gives {rule.effect.name}"] if rule.effect else phrases


def of_choice(choice: Choice, stats: Stats) -> list[str]:
    """Describe the condition, cost and consequences of a switch, a follow-up or an action, as phrases."""
    phrases = [] if choice.when is None else [f"only if {choice.when}"]
    if choice.cost:
        phrases.append(f"costs {describe_cost(choice.cost, stats)}")
    return [*phrases, *of_consequences(choice.consequences)]


def of_follow_up(rule: FollowUpRule, stats: Stats) -> list[str]:
    """Describe what a follow-up rerolls, adds and costs, as phrases for a page of rules."""
    most = "the" if rule.most is None else f"up to {rule.most} of the"
    phrases = [
        f"rerolls {most} dice of {line}" + ("" if isinstance(condition, int) else f" where {condition}")
        for line, condition in rule.reroll.items()
    ]
    phrases += [f"adds {formula} to {line}" for line, formula in rule.add.items()]
    phrases += ["keeps the earlier roll if its outcome was better"] if rule.keep_better else []
    phrases += [f"up to {rule.times} times"] if rule.times > 1 else []
    return [*phrases, *of_choice(rule.choice, stats)]


def _of_target(rule: TargetRule | None) -> list[str]:
    """Describe what an action does to each target in one phrase, or in none if there is no rule."""
    if rule is None:
        return []
    phrases = [f"{name.lower()} {formula}" for name, formula in rule.formulas.items()]
    phrases += of_consequences(rule.consequences)
    if rule.save:
        phrases.append(f"{rule.save.trait} saves{' for half' if rule.save.half else ''}")
    return [f"on each target: {', '.join(phrases)}"]


def of_action(action: ActionRule, check: RollRules, stats: Stats) -> list[str]:
    """Describe an action, less the lines and outcomes that it shares with the game's `check`."""
    phrases = []
    if action.listed.while_down:
        phrases.append("even while down" if action.listed.while_up else "only while down")
    phrases += [] if action.listed.in_fight else ["not on a turn in a fight"]
    if action.listed.has_check:
        traits = [trait.name for trait in action.listed.traits] or ["any trait"]
        phrases.append(f"checks {listed(traits, 'or')}")
    if action.difficulty is not None:
        phrases.append(f"difficulty {action.difficulty}")
    own_lines = action.rules.lines[len(check.lines) if action.listed.has_check else 0 :]
    phrases += [f"{name} = {formula}" for name, formula in own_lines]
    phrases += [*of_choice(action.choice, stats), *_of_target(action.target)]
    for rule in action.rules.outcome_rules if action.rules.outcome_rules != check.outcome_rules else ():
        results = ", ".join([*of_consequences(rule.consequences), *_of_target(rule.target)])
        phrases.append(f"{rule.outcome.name} {rule.condition_in_words}" + (f" ({results})" if results else ""))
    return phrases
