"""Events, in words."""

from engine.journal.actions import Line
from engine.journal.differences import moved
from engine.journal.events import Fought, Harm, Hurt, PassedOver, Struck
from engine.rules.fighting import Side, Verdict
from engine.text.wording import count


def verdict_in_words(verdict: Verdict) -> str:
    return "Tie: nobody is hit" if verdict is Verdict.TIED else verdict.capitalize()


def told(line: Line) -> list[str]:
    """The line's parts, of which the first says who or what."""
    match line.event:
        case Struck() as blow:
            victim = line.other_name if blow.victim is Side.ATTACKER else line.name
            verdict = verdict_in_words(blow.verdict)
            return [
                f"{line.other_name} attacks {line.name}",
                blow.weapon,
                blow.defence,
                verdict,
                *_harm(blow.harm, f"{victim} "),
            ]
        case Hurt() as hurt:
            harm = _harm(hurt.harm, "")
            return [line.name, f"suffers {hurt.effect}" if hurt.effect else f"shrugs off {line.amount} damage", *harm]
        case PassedOver():
            return [line.name, "has spent their action, and is passed over"]
        case Fought(rounds=None):
            return ["A fight begins"]
        case Fought() as fought:
            return ["The fight is over", count(fought.rounds, "round") if fought.rounds else ""]
    return []


def _harm(harm: Harm, whose: str) -> list[str]:
    return [*([whose + moved(*harm.health)] if harm.health else []), *([f"{whose}is down"] if harm.fell else [])]
