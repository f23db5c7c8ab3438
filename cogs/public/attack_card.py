"""An attack's card: who must answer, and what came of each blow."""

from collections.abc import Iterable, Sequence

from cogs.public import turn_card
from cogs.public.publishing import publish
from cogs.ui.addresses import SETTLE_OFFER, UNDO, Address
from cogs.ui.cards import Button, Card, Menu, PublicCard, Row, Style, Tone
from cogs.ui.roll_lines import follow_up_buttons
from cogs.ui.text import bold, joined, marked
from engine.characters.parts import BEST_DEFENCE
from engine.rules.fighting import verdict_in_words
from engine.rules.sheets import Option
from engine.text.names import key
from engine.text.wording import listed, signed, together
from engine.views.models import AttackView, BlowView

ANSWER = Address[int, str]("attack.answer")
ALWAYS = Address[int]("attack.always")
COUNTER = Address[int]("attack.counter")
CALL_OFF = Address[int]("attack.off")
SHOW_DETAILS = Address[int]("attack.working")

BEST = Option("My best", "whichever defence has the better odds", ("best",), id=BEST_DEFENCE)

_MOST_OFFERS = 2


def draw(attack: AttackView, ping: Sequence[int]) -> PublicCard:
    """Draw an attack. While a turn waits for it, its card shows the fight too."""
    questions = _questions(attack)
    lines = [*questions, *_result_lines(attack)]
    if attack.may_counter:
        lines.append(f"{listed(attack.may_counter)} may counterstrike.")
    rows = [*_answer_rows(attack), follow_up_buttons(attack.follow_ups), _other_buttons(attack)]
    if attack.fight and attack.fight.turn:
        lines += ["", bold(f"Round {attack.fight.turn.round}"), *turn_card.fighter_lines(attack.fight.fighters)]
        rows.append(turn_card.fight_buttons(attack.fight))
    return publish(Card(title(attack), lines, rows, Tone.FIGHT, attack.about_defences if questions else "", ping=ping))


def title(attack: AttackView) -> str:
    """Return the heading of an attack's card: who attacks whom, with which weapons, switches and modifier."""
    verb = "counterstrike" if attack.is_counter else "attack"
    if len({blow.attacker for blow in attack.blows}) == 1:
        verb += "s"
    attackers = _join_distinct_names(blow.attacker for blow in attack.blows)
    targets = _join_distinct_names(blow.target for blow in attack.blows)
    weapons = dict.fromkeys(blow.weapon for blow in attack.blows)
    modifier = [signed(attack.modifier)] if attack.modifier else []
    return " · ".join([f"{attackers} {verb} {targets}", *weapons, *attack.switches, *modifier])


def _join_distinct_names(names: Iterable[str]) -> str:
    return together(list(dict.fromkeys(names)))


def _questions(attack: AttackView) -> list[str]:
    """Return a line for each target who has yet to defend, asking how they answer their attackers."""
    waiting = [blow for blow in attack.blows if blow.is_waiting]
    lines: list[str] = []
    for target in dict.fromkeys(blow.target for blow in waiting):
        attackers = _join_distinct_names(blow.attacker for blow in waiting if blow.target == target)
        lines.append(marked("How does **{}** answer {}?", target, attackers))
    return lines


def _answer_rows(attack: AttackView) -> list[Row]:
    """Return a button for each defence against an attack, and the menu that makes one automatic."""
    if not attack.defences:
        return []
    buttons = [Button(defence, ANSWER(attack.id, key(defence)), Style.primary) for defence in attack.defences]
    standing = [BEST, *(Option(defence, id=defence) for defence in attack.defences)]
    return [buttons, Menu("Or always answer with…", ALWAYS(attack.id), standing)]


def _result_lines(attack: AttackView) -> list[str]:
    """Return the lines that tell how each blow of an attack came out."""
    if len(attack.blows) == 1:
        return _lines_of_only_blow(attack.blows[0])
    last_hits = {blow.victim: blow for blow in attack.blows if blow.victim and not blow.is_undone}
    lines: list[str] = [bold(_victims_state(blow)) for blow in last_hits.values()]
    for blow in attack.blows:
        weapons = {other.weapon for other in attack.blows if other.attacker == blow.attacker}
        lines += _lines_among_several(blow, names_weapon=len(weapons) > 1)
    return lines


def _victims_state(blow: BlowView) -> str:
    """Return a phrase for how the victim of a blow came out of it, such as "Bandit shrugs it off"."""
    if blow.is_shrugged_off:
        return f"{blow.victim} shrugs it off"
    return f"{blow.victim}: {blow.victim_health}" if blow.victim_health else f"{blow.victim} is hit"


def _lines_of_only_blow(blow: BlowView) -> list[str]:
    """Return the verdict and the steps of an attack that has just one blow."""
    if blow.verdict is None:
        return [] if blow.is_waiting else ["This attack was called off."]
    verdict = verdict_in_words(blow.verdict)
    if blow.is_undone:
        return [marked("~~{}~~ · Undone", verdict)]
    if blow.victim:
        verdict += f" · {_victims_state(blow)}"
    return [bold(verdict), *(joined([bold(step.name), step.text]) for step in blow.steps)]


def _lines_among_several(blow: BlowView, names_weapon: bool) -> list[str]:
    """Return the verdict and the steps of one blow out of several, headed by who struck whom."""
    sides = f"{blow.attacker} → {blow.target}" + (f" · {blow.weapon}" if names_weapon else "")
    if blow.verdict is None:
        return [] if blow.is_waiting else [joined([sides, "This attack was called off."])]
    verdict = f"{sides} · {verdict_in_words(blow.verdict)}"
    if blow.is_undone:
        return [marked("~~{}~~ · Undone", verdict)]
    # A step that starts with a capital, such as "Strike 63", needs no name, since the names are just above it.
    steps = (step.text if step.text[0].isupper() else f"{step.name} {step.text}" for step in blow.steps)
    return [bold(verdict), " · ".join(steps)]


def _other_buttons(attack: AttackView) -> list[Button]:
    """Return an attack card's buttons for calling off, counterstriking, details, undoing and agreeing rewards."""
    buttons = []
    if attack.waiting_for:
        buttons.append(Button("Call off", CALL_OFF(attack.id)))
    if attack.may_counter:
        buttons.append(Button("Counterstrike", COUNTER(attack.id), Style.danger))
    if attack.has_secret_details:
        buttons.append(Button("Details (GM)", SHOW_DETAILS(attack.id)))
    if attack.undo_id:
        buttons.append(Button("Undo (GM)", UNDO(attack.undo_id)))
    for offer in attack.offers[:_MOST_OFFERS]:
        buttons.append(Button(f"Agree (GM): {offer.gain} for {offer.name}", SETTLE_OFFER(offer.id, 1), Style.success))
    return buttons
