"""Events, in words."""

from engine.characters import bag
from engine.journal.actions import Line
from engine.journal.change_text import moved
from engine.journal.events import Fought, Gave, Harm, Helped, Hurt, Marked, PassedOver, Struck
from engine.rules.fighting import Side, Verdict
from engine.text.wording import count, signed

_NAME_THEIR_DEFENCE = (Verdict.PARRIED, Verdict.DODGED, Verdict.EVADED, Verdict.ENTANGLED)


def verdict_in_words(verdict: Verdict) -> str:
    return "Tie: nobody is hit" if verdict is Verdict.TIED else verdict.capitalize()


def describe_event(line: Line) -> list[str]:
    """The line's parts, of which the first says who or what."""
    match line.event:
        case Struck() as blow:
            victim = line.other_name if blow.victim is Side.ATTACKER else line.name
            verdict = verdict_in_words(blow.verdict)
            return [
                f"{line.other_name} attacks {line.name}",
                blow.weapon,
                f"answer: {blow.defence}" if blow.defence and blow.verdict not in _NAME_THEIR_DEFENCE else "",
                blow.outcome or "",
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
        case Gave() as gift:
            return [
                f"{line.name if line.character_id else 'Someone'} gives to {line.other_name}",
                ", ".join(bag.in_words(gift.goods)),
            ]
        case Helped(amount=None):
            return [f"{line.name} tries to help {line.other_name}"]
        case Helped() as helped:
            return [f"{line.name} helps {line.other_name}", f"{signed(helped.amount or 0)} on their next check"]
        case Marked() as mark:
            return ["The session ends" if mark.ends else "A session starts"]
    return [line.name]


def _harm(harm: Harm, whose: str) -> list[str]:
    return [*([whose + moved(*harm.health)] if harm.health else []), *([f"{whose}is down"] if harm.fell else [])]
