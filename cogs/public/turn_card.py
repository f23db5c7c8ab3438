"""A turn's message: the whole state of the fight, and what can be done next. Once it is over, only its story."""

from collections.abc import Sequence
from itertools import groupby

from cogs.public.publishing import publish
from cogs.ui.addresses import DO, DO_PICKED, LIST_ACTIONS, UNDO, Address, short_id
from cogs.ui.cards import MOST_OPTIONS, Button, Card, Menu, PublicCard, Row, Style, Tone, notice
from cogs.ui.text import bold, joined
from engine.text.wording import count, together
from engine.views.models import FighterView, FightView, TargetView, TurnView

JOIN = Address[int]("fight.join")
GO_NEXT = Address[int, int]("fight.next")
END_TURN = Address[int, int]("fight.done")
GO_BACK = Address[int, int]("fight.back")
STRIKE = Address[int, int, int]("fight.strike")
STRIKE_PICKED = Address[int, int]("fight.pick")
SPREAD = Address[int, int]("fight.spread")
MORE = Address[int, int]("fight.more")
STRIKE_AS_FILLED = Address[int, int]("fight.fill")
END = Address[int]("fight.end")
PICK_UP = Address[int, int]("fight.pickup")
CLEAR_FALLEN = Address[int]("fight.clear")

_MOST_BUTTONS, _MOST_ACTION_BUTTONS = 9, 5


def present_turn(fight: FightView, ping: Sequence[int]) -> PublicCard:
    """Draw a fight whose turn is open, or that has yet to begin."""
    if fight.turn is None:
        footer = "Players tap Join. A GM adds NPCs with /fight add, then taps Next to begin."
        return publish(
            Card("Fight · Getting ready", fighter_lines(fight.fighters), [fight_buttons(fight)], Tone.FIGHT, footer)
        )
    rows = [*_with_actions(fight, _attack_rows(fight)), fight_buttons(fight)]
    footer = ""
    if fight.is_won:
        footer = "Only one side is left standing."
        rows.insert(0, [Button("End the fight (GM)", END(fight.id), Style.success)])
    elif fight.attackers and fight.foes:
        footer = f"Tap a foe to attack · {fight.weapon}" if fight.weapon else "Tap a foe to attack"
    ticks = _tick_lines(fight.turn)
    lines = [*ticks, *([""] if ticks else []), *fighter_lines(fight.fighters)]
    return publish(Card(_round_and_names_heading(fight.turn), lines, rows, Tone.FIGHT, footer, ping=ping))


def past_turn(turn: TurnView) -> PublicCard:
    """Draw a turn that is over, or that is waiting for an attack on another message."""
    if not turn.round:
        return publish(notice("The fight begins."))
    return publish(Card("", [_round_and_names_heading(turn), *_tick_lines(turn)]))


def fight_over(rounds: int, fighters: Sequence[FighterView], action_id: int, has_fallen_npcs: bool) -> PublicCard:
    """Return the public card that ends a fight, with each fighter's state and the GM's buttons."""
    title = f"The fight is over · {count(rounds, 'round')}" if rounds else "The fight is over"
    buttons = [Button("Clear the fallen NPCs (GM)", CLEAR_FALLEN(action_id))] if has_fallen_npcs else []
    return publish(Card(title, fighter_lines(fighters), [[*buttons, Button("Undo (GM)", UNDO(action_id))]], Tone.FIGHT))


def joined_the_fight(fighters: Sequence[TargetView]) -> PublicCard:
    """Return the public notice that these characters have joined the fight."""
    verb = "joins" if len(fighters) == 1 else "join"
    return publish(notice(f"{together([fighter.name for fighter in fighters])} {verb} the fight."))


def left_the_fight(fighters: Sequence[TargetView]) -> PublicCard:
    """Return the public notice that these characters are out of the fight."""
    verb = "is" if len(fighters) == 1 else "are"
    return publish(notice(f"{together([fighter.name for fighter in fighters])} {verb} out of the fight."))


def fighter_lines(fighters: Sequence[FighterView]) -> list[str]:
    """Return a line for each fighter. Those of one group who are down share a line, unless it is their turn."""
    lines: list[str] = []
    for _, group in groupby(fighters, lambda fighter: fighter.place):
        members = list(group)
        down = [member for member in members if member.is_down and not member.is_up]
        if len(down) < 2:
            lines += map(_fighter_line, members)
        else:
            lines += [_fighter_line(member) for member in members if member not in down]
            lines.append(joined([together([member.name for member in down]), "down"]))
    return lines


def fight_buttons(fight: FightView) -> list[Button]:
    """Return a fight's Join and Next buttons, and Back once it has begun."""
    here, join = (fight.id, fight.revision), Button("Join", JOIN(fight.id))
    if fight.turn is None:
        return [join, Button("Next", GO_NEXT(*here), Style.primary)]
    return [join, Button("Back (GM)", GO_BACK(*here)), Button("Next", GO_NEXT(*here))]


def _fighter_line(fighter: FighterView) -> str:
    """Return a fighter's line in the turn order, with their health, initiative and effects."""
    name = bold(f"▶ {fighter.name}") if fighter.is_up else fighter.name
    initiative = "" if fighter.initiative is None else f"initiative {fighter.initiative}"
    return joined([name, fighter.health, initiative, "surprised" if fighter.is_surprised else "", *fighter.effects])


def _round_and_names_heading(turn: TurnView) -> str:
    return f"Round {turn.round} · {together(turn.names) if turn.names else 'Someone'}"


def _tick_lines(turn: TurnView) -> list[str]:
    """Return a line for each thing that effects, such as poison, did as the turn began."""
    return [joined([bold(name), *rest]) for name, *rest in turn.ticks]


def _with_actions(fight: FightView, rows: list[Row]) -> list[Row]:
    """Return a turn card's rows with controls added for the current fighter's game actions. End turn stays last."""
    *attacks, ending = rows
    here = fight.id, fight.revision
    if not (fight.actions or fight.has_npc_actions):
        return rows
    if 0 < len(fight.actions) <= _MOST_ACTION_BUTTONS and len(fight.foes) <= _MOST_BUTTONS:
        names = [action.name for action in fight.actions]
        buttons = [Button(name, DO(fight.actor_id, short_id(name), *here), Style.primary) for name in names]
        return [*attacks, buttons, ending]
    if 0 < len(fight.actions) <= MOST_OPTIONS and len(fight.foes) <= _MOST_BUTTONS:
        return [*attacks, Menu("Or an action…", DO_PICKED(fight.actor_id, *here, 0), fight.actions), ending]
    assert isinstance(ending, list)
    return [*attacks, [*ending, Button("Actions", LIST_ACTIONS(*here))]]


def _attack_rows(fight: FightView) -> list[Row]:
    """Return a turn card's controls for attacking each foe, and a last row that has End turn."""
    here = fight.id, fight.revision
    ending = [Button("End turn", END_TURN(*here))]
    if not fight.attackers or not (fight.foes or fight.others):
        return [ending]
    buttons = [Button(foe.name, STRIKE(*here, foe.id), Style.danger) for foe in fight.foes[:_MOST_BUTTONS]]
    if fight.attackers > 1 and len(fight.foes) > 1:
        buttons.insert(0, Button("Spread", SPREAD(*here), Style.danger))
    rows: list[Row] = [buttons]
    if len(fight.foes) > _MOST_BUTTONS:
        rows.append(Menu("Attack someone else…", STRIKE_PICKED(*here), [*fight.foes[_MOST_BUTTONS:], *fight.others]))
    ending.append(Button("More", MORE(*here)))
    if fight.dropped_weapon:
        ending.append(Button(f"Pick up {fight.dropped_weapon}", PICK_UP(*here), Style.primary))
    return [*rows, ending]
