"""An attack's card: who must answer, and what came of each blow."""

from collections.abc import Iterable, Mapping, Sequence

from cogs.ui.addresses import UNDO, Address
from cogs.ui.cards import Button, Card, Row, Style, Tone
from cogs.ui.text import bold, joined, marked
from engine.characters.character import Character
from engine.combat.attacks import Attack, Blow, Cast, Stage, defences
from engine.dice.rolls import sum_of
from engine.rules.fighting import Happening, HealthState, Side, Verdict
from engine.text.names import key
from engine.text.wording import listed, signed

ANSWER = Address[int, str]("attack.answer")
COUNTER = Address[int]("attack.counter")
CALL_OFF = Address[int]("attack.off")
SHOW_WORKING = Address[int]("attack.working")

_VERDICTS = {Verdict.TIED: "Tie: nobody is hit"}


def happening_lines(happenings: Iterable[Happening], sides: Mapping[Side, Character], in_public: bool) -> list[str]:
    lines: list[str] = []
    for happening in happenings:
        character = sides[happening.side]
        if text := character.game.need_fights().tell(happening, veiled=character.is_npc and in_public):
            lines.append(joined([bold(character.public_name if in_public else character.name), text]))
    return lines


def _names(ids: Iterable[int], cast: Cast) -> str:
    return listed(dict.fromkeys(cast[each].public_name for each in ids))


def _title(blows: Sequence[Blow], cast: Cast) -> str:
    first, attackers = blows[0], {blow.attacker_id for blow in blows}
    verb = ("counterstrike" if first.strike.is_counter else "attack") + ("s" if len(attackers) == 1 else "")
    modifier = 0 if cast[first.attacker_id].is_npc else sum_of(first.strike.modifiers)
    targets = _names((blow.target_id for blow in blows), cast)
    who = f"{_names((blow.attacker_id for blow in blows), cast)} {verb} {targets}"
    return " · ".join(
        [who, *dict.fromkeys(blow.strike.weapon.name for blow in blows), *([signed(modifier)] if modifier else [])]
    )


def _blow_lines(blow: Blow, cast: Cast, in_public: bool) -> list[str]:
    if blow.result is None:
        return ["This attack was called off."] if blow.stage is Stage.CALLED_OFF else []
    sides, result = {side: cast[blow.side(side)] for side in Side}, blow.result
    verdict = _VERDICTS.get(result.verdict, result.verdict.capitalize())
    if blow.undone:
        return [marked("~~{}~~ · Undone", verdict)]
    if in_public and result.victim is not None:
        victim = sides[result.victim]
        health = victim.health(in_public)
        verdict += f" · {victim.public_name}" + (" shrugs it off" if health == HealthState.UNHURT else f": {health}")
    return [bold(verdict), *happening_lines(result.happenings, sides, in_public)]


def card(attack: Attack, cast: Cast) -> Card:
    lines = [line for blow in attack.blows for line in _blow_lines(blow, cast, in_public=True)]
    waiting, rows = attack.at(Stage.WAITING), list[Row]()
    if waiting:
        targets = [cast[blow.target_id] for blow in waiting]
        who = "A GM" if targets[0].is_npc else f"{targets[0].owner_name}, or a GM,"
        lines.append(f"How does {targets[0].public_name} answer? {who} chooses before any dice are thrown.")
        offered = dict.fromkeys(each for blow in waiting for each in defences(blow, cast[blow.target_id]))
        rows.append([Button(each, ANSWER(attack.id, key(each)), Style.primary) for each in offered])
    buttons = [Button("Call off", CALL_OFF(attack.id))] if waiting else []
    buttons += [Button("Counterstrike", COUNTER(attack.id), Style.danger)] if attack.at(Stage.MAY_COUNTER) else []
    standing = [blow for blow in attack.blows if blow.result and not blow.undone]
    if any(cast[blow.side(side)].is_npc for blow in standing for side in Side):
        buttons.append(Button("Working (GM)", SHOW_WORKING(attack.id)))
    # Whether a blow got through to an NPC is itself a clue to its numbers, so the button is there either way.
    telling = [
        each.action_id
        for each in standing
        if each.result and (each.result.victim is not None or each.result.verdict is Verdict.BOTCHED)
    ]
    buttons += [Button("Undo (GM)", UNDO(each)) for each in telling[-1:] if each]
    ping = [owner for blow in waiting if (owner := cast[blow.target_id].owner_id)]
    return Card(_title(attack.blows, cast), lines, [*rows, buttons], Tone.FIGHT, ping=ping)


def working_card(attack: Attack, cast: Cast) -> Card:
    """For a GM."""
    lines = [line for blow in attack.blows for line in _blow_lines(blow, cast, in_public=False)]
    ids = dict.fromkeys(blow.side(side) for blow in attack.blows for side in Side)
    footer = " · ".join(f"{cast[each].name} now: {cast[each].health(in_public=False)}" for each in ids)
    return Card(_title(attack.blows, cast), lines, tone=Tone.SECRET, footer=footer)
