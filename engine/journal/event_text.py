"""Events, in words."""

from engine.characters import bag
from engine.journal.actions import Kind
from engine.journal.change_text import moved
from engine.journal.events import (
    Amended,
    Drew,
    Fell,
    Fought,
    Gave,
    HandedOver,
    Harm,
    Helped,
    Hurt,
    Imported,
    LeftAlone,
    Marked,
    Noted,
    PassedOver,
    Preparation,
    Prepared,
    Remark,
    Revealed,
    Shuffled,
    Stopped,
    Struck,
    Targeted,
    Unpaid,
    Whispered,
)
from engine.journal.lines import Line
from engine.rules.fighting import Side, Verdict, verdict_in_words
from engine.text.wording import clipped, count, signed

_NAME_THEIR_DEFENCE = (Verdict.PARRIED, Verdict.DODGED, Verdict.EVADED, Verdict.ENTANGLED)
_PREPARATIONS = {Preparation.OPENED: "opened to players", Preparation.CLOSED: "closed to players"}
_LONGEST_DRAW = 300


def describe_event(line: Line) -> list[str]:
    """Return an event's line in parts, of which the first says who or what."""
    match line.event:
        case Struck() as blow:
            victim = line.other_name if blow.victim is Side.ATTACKER else line.name
            verdict = verdict_in_words(blow.verdict)
            return [
                f"{line.other_name} {'strikes back at' if blow.is_counter else 'attacks'} {line.name}",
                blow.weapon,
                f"answer: {blow.defence}" if blow.defence and blow.verdict not in _NAME_THEIR_DEFENCE else "",
                blow.outcome if blow.outcome and blow.outcome != verdict else "",
                verdict,
                *_harm(blow.harm, f"{victim} "),
            ]
        case Hurt(effect=""):
            return [line.name, f"shrugs off {line.amount} damage"]
        case Hurt() | PassedOver():
            return describe_tick(line.event, line.name)
        case Drew() as drew:
            rows = clipped("; ".join(row.text for row in drew.rows), _LONGEST_DRAW)
            return [f"{line.name} draws from {drew.name}", rows]
        case Shuffled() as shuffled:
            return [f"{line.name} shuffles {shuffled.name}"]
        case Prepared() as prepared:
            return [f"The random table {prepared.name}", _PREPARATIONS.get(prepared.what, prepared.what.value)]
        case Imported():
            return ["A table file is imported"]
        case Whispered():
            recipient = line.name if line.character_id else "the GM"
            return [f"{line.actor_name or 'Someone'} whispers to {recipient}"]
        case Noted() if not line.note:  # a secret one's words are withdrawn with it
            return [line.name, "a note"]
        case Revealed():
            verb = "whispered" if line.kind is Kind.WHISPER else "revealed"
            return [line.name, f"{line.source or 'a secret'} is {verb}"]
        case Fought(has_moved=True, rounds=None):
            return ["A fight moves here"]
        case Fought(has_moved=True):
            return ["The fight moves to another channel"]
        case Fought(rounds=None):
            return ["A fight begins"]
        case Fought() as fought:
            return ["The fight is over", count(fought.rounds, "round") if fought.rounds else ""]
        case Gave() as gift:
            giver = line.name if line.character_id else "Someone"
            giver, taker = "Party" if gift.from_party else giver, "Party" if gift.to_party else line.other_name
            return [f"{giver} gives to {taker}", ", ".join(bag.in_words(gift.goods))]
        case HandedOver() as handover:
            return [line.name, "becomes an NPC" if handover.to_npc else "is handed to a player"]
        case Helped(amount=None):
            return [f"{line.name} tries to help {line.other_name}"]
        case Helped() as helped:
            return [f"{line.name} helps {line.other_name}", f"{signed(helped.amount or 0)} on their next check"]
        case Amended() as follow_up:
            return [line.name, f"{follow_up.name} on {line.source}" if line.source else follow_up.name]
        case Targeted() as targeted:
            return [f"{line.other_name} targets {line.name}", *describe_target(targeted)]
        case Stopped() | LeftAlone() | Unpaid() | Fell() as remark:
            return [line.name, *describe_remark(remark)]
        case Marked() as mark:
            return ["The session ends" if mark.ends else "A session starts"]
    return [line.name]


def describe_target(event: Targeted) -> list[str]:
    """Return what players learn of what an action did to an NPC."""
    return [*filter(None, [event.health]), *event.effects]


def describe_remark(event: Remark) -> list[str]:
    """Return phrases that say a roll put someone down, or why some of its consequences were not fully applied."""
    if isinstance(event, Fell):
        return ["Down"]
    names = [f"The party’s {name}" if name in event.of_party else name for name in event.names]
    if isinstance(event, Unpaid):
        return [f"{name} is now too low to pay for it, so nothing happens" for name in names]
    if isinstance(event, LeftAlone) and event.have_gone:
        return [f"{name} is left out, as it is no longer in the game" for name in names]
    if isinstance(event, LeftAlone):
        return [f"{name} is left alone, as it has changed since the roll" for name in names]
    return [f"{name} can go no further" for name in names]


def describe_tick(event: Hurt | PassedOver, name: str) -> list[str]:
    """Return what an effect did as a turn began, in parts of which the first is the name."""
    if isinstance(event, PassedOver):
        return [name, "has spent their action, and is passed over"]
    return [name, f"suffers {event.effect}", *_harm(event.harm, "")]


def _harm(harm: Harm, prefix: str) -> list[str]:
    """Return phrases for the health that a victim lost and whether they went down, each after `prefix`."""
    moves = [moved(*pair) for pair in (harm.health, *harm.counters) if pair]
    parts = [prefix + ", ".join(moves)] if moves else []
    return [*parts, f"{prefix}is down"] if harm.fell else parts
