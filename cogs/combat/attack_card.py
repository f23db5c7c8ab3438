"""An attack's card: who must answer, and what came of each blow."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from cogs.combat import turn_card
from cogs.ui.addresses import SETTLE_OFFER, UNDO, Address
from cogs.ui.cards import Button, Card, Menu, Row, Style, Tone
from cogs.ui.text import bold, joined, marked
from engine.characters.character import Character
from engine.characters.npc_groups import together
from engine.characters.parts import BEST_DEFENCE
from engine.combat.attacks import Attack, Blow, Cast, Stage, defences
from engine.dice.rolls import sum_of
from engine.errors import Refusal, Remedy
from engine.journal.actions import Rolled
from engine.journal.event_text import verdict_in_words
from engine.rules.fighting import Happening, Side, Verdict
from engine.rules.sheets import Option
from engine.text.names import key
from engine.text.wording import signed
from storage.queries.offers import Waiting
from storage.store import Work

ANSWER = Address[int, str]("attack.answer")
ALWAYS = Address[int]("attack.always")
COUNTER = Address[int]("attack.counter")
CALL_OFF = Address[int]("attack.off")
SHOW_WORKING = Address[int]("attack.working")

BEST = Option("My best", "whichever defence has the better odds", ("best",), id=BEST_DEFENCE)


async def load(work: Work, attack_id: int) -> tuple[Attack, Cast]:
    attack = await work.attacks.get(attack_id)
    cast = await work.characters.by_ids(attack.ids, deleted_too=True)
    if len(cast) < len(attack.ids):
        raise Refusal("Someone in that attack is no longer at this table.", Remedy.READ_LOG)
    return attack, cast


def _is_secret(happening: Happening, sides: Mapping[Side, Character]) -> bool:
    return any(each.is_npc for side, each in sides.items() if side is happening.side or happening.steps)


def _happening_lines(happenings: Iterable[Happening], sides: Mapping[Side, Character], in_public: bool) -> list[str]:
    lines: list[str] = []
    for happening in happenings:
        character = sides[happening.side]
        if text := character.game.need_fights().tell(happening, in_public and _is_secret(happening, sides)):
            lines.append(joined([bold(character.public_name if in_public else character.name), text]))
    return lines


def _names(ids: Iterable[int], cast: Cast) -> str:
    return together([cast[each].public_name for each in dict.fromkeys(ids)])


def _title(blows: Sequence[Blow], cast: Cast) -> str:
    first, attackers = blows[0], {blow.attacker_id for blow in blows}
    verb = ("counterstrike" if first.strike.is_counter else "attack") + ("s" if len(attackers) == 1 else "")
    modifier = 0 if cast[first.attacker_id].is_npc else sum_of(first.strike.modifiers)
    targets = _names((blow.target_id for blow in blows), cast)
    who = f"{_names((blow.attacker_id for blow in blows), cast)} {verb} {targets}"
    weapons = dict.fromkeys(blow.strike.weapon.name for blow in blows)
    return " · ".join([who, *weapons, *first.strike.switches, *([signed(modifier)] if modifier else [])])


def _how_they_are(victim: Character) -> str:
    is_unscathed = victim.is_npc and not (victim.is_hurt or victim.is_down)
    return victim.public_name + (" shrugs it off" if is_unscathed else f": {victim.health(in_public=True)}")


def _blow_lines(blow: Blow, cast: Cast, in_public: bool, is_alone: bool) -> list[str]:
    sides, result = {side: cast[blow.side(side)] for side in Side}, blow.result
    who = "" if is_alone else f"{sides[Side.ATTACKER].public_name} → {sides[Side.TARGET].public_name}"
    if result is None:
        return [joined([who, "This attack was called off."])] if blow.stage is Stage.CALLED_OFF else []
    verdict = " · ".join(filter(None, (who, verdict_in_words(result.verdict))))
    if blow.undone:
        return [marked("~~{}~~ · Undone", verdict)]
    if in_public and result.victim is not None and is_alone:
        verdict += f" · {_how_they_are(sides[result.victim])}"
    lines = _happening_lines(result.happenings, sides, in_public)
    return [bold(verdict), *lines] if is_alone else [bold(verdict), _in_short(result.happenings, sides, in_public)]


def _in_short(happenings: Sequence[Happening], sides: Mapping[Side, Character], in_public: bool) -> str:
    """On one line, where the names are just above."""
    tell = sides[Side.ATTACKER].game.need_fights().tell
    words = ((sides[each.side], each, tell(each, in_public and _is_secret(each, sides))) for each in happenings)
    return " · ".join(text if text[0].isupper() else f"{who.public_name} {text}" for who, _, text in words if text)


def _result_lines(attack: Attack, cast: Cast, in_public: bool) -> list[str]:
    """Several blows lead with how they leave those who were hit."""
    is_alone, landed = len(attack.blows) == 1, (each for each in attack.blows if in_public and not each.undone)
    hit = dict.fromkeys(each.side(side) for each in landed if each.result and (side := each.result.victim) is not None)
    lead = [] if is_alone else [bold(_how_they_are(cast[each])) for each in hit]
    return [*lead, *(line for blow in attack.blows for line in _blow_lines(blow, cast, in_public, is_alone))]


def _question(attack: Attack, cast: Cast) -> tuple[list[str], list[Row]]:
    waiting, lines = attack.at(Stage.WAITING), []
    for target in (cast[each] for each in dict.fromkeys(blow.target_id for blow in waiting)):
        attackers = _names((blow.attacker_id for blow in waiting if blow.target_id == target.id), cast)
        lines.append(marked("How does **{}** answer {}?", target.public_name, attackers))
    offered = list(dict.fromkeys(each for blow in waiting for each in defences(blow, cast[blow.target_id])))
    always = [BEST, *(Option(each, id=each) for each in offered)]
    buttons = [Button(each, ANSWER(attack.id, key(each)), Style.primary) for each in offered]
    return list(lines), [buttons, Menu("Or always answer with…", ALWAYS(attack.id), always)] if waiting else []


def _afterwards(attack: Attack, cast: Cast, offers: Sequence[Waiting]) -> list[Button]:
    standing = [(blow, blow.result) for blow in attack.blows if blow.result and not blow.undone]
    buttons = [Button("Call off", CALL_OFF(attack.id))] if attack.at(Stage.WAITING) else []
    buttons += [Button("Counterstrike", COUNTER(attack.id), Style.danger)] if attack.at(Stage.MAY_COUNTER) else []
    if any(cast[blow.side(side)].is_npc for blow, _ in standing for side in Side):
        buttons.append(Button("Working (GM)", SHOW_WORKING(attack.id)))
    # Whether a blow got through to an NPC is itself a clue to its numbers, so the button is there either way.
    telling = {
        blow.action_id for blow, result in standing if result.victim is not None or result.verdict is Verdict.BOTCHED
    }
    buttons += [Button("Undo (GM)", UNDO(each)) for each in sorted(filter(None, telling))[-1:]]
    rolls = (
        Rolled(cast[blow.side(each.side)], each.roll)
        for blow, result in standing
        for each in result.happenings
        if each.roll
    )
    earned = {(each.character.id, each.skill) for each in rolls if each.character and each.earns_offer}
    settled_by = {blow.action_id for blow, _ in standing}
    open_offers = [
        each
        for each in offers
        if (each.character_id, each.skill) in earned or (each.action_id and each.action_id in settled_by)
    ]
    for offer in open_offers[:2]:
        who = cast[offer.character_id]
        gain = f"+1 {offer.skill}" if offer.skill else f"{who.game.need_experience().EARNED} XP"
        buttons.append(Button(f"Agree (GM): {gain} for {who.name}", SETTLE_OFFER(offer.id, 1), Style.success))
    return buttons


async def draw(work: Work, attack_id: int) -> Card:
    attack, cast = await load(work, attack_id)
    asking, rows = _question(attack, cast)
    card = Card(
        _title(attack.blows, cast),
        [*asking, *_result_lines(attack, cast, in_public=True)],
        [*rows, _afterwards(attack, cast, await work.offers.waiting())],
        Tone.FIGHT,
    )
    if not asking:
        return card
    fight, owners = await work.fights.in_channel(), [cast[blow.target_id].owner_id for blow in attack.at(Stage.WAITING)]
    ping = [*filter(None, owners), *(await turn_card.gms_to_ping(work, fight) if None in owners else ())]
    card = replace(card, ping=ping, footer=cast[attack.blows[0].attacker_id].game.about_defences)
    if not fight or fight.order.waiting_on != attack.id:
        return card
    state = turn_card.state_lines(*await turn_card.cast_of(work, fight))
    heading = bold(f"Round {fight.order.round}")
    return replace(card, lines=[*card.lines, "", heading, *state], rows=[*card.rows, turn_card.fight_buttons(fight)])


def working_card(attack: Attack, cast: Cast) -> Card:
    """For a GM."""
    ids = dict.fromkeys(blow.side(side) for blow in attack.blows for side in Side)
    footer = " · ".join(f"{cast[each].name} now: {cast[each].health(in_public=False)}" for each in ids)
    return Card(
        _title(attack.blows, cast), _result_lines(attack, cast, in_public=False), tone=Tone.SECRET, footer=footer
    )
