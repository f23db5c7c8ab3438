"""Short messages for the whole channel."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from cogs.public.publishing import publish
from cogs.ui.addresses import DRAW_AGAIN, LET_IN, SETTLE_OFFER, UNDO
from cogs.ui.cards import Button, Card, PublicCard, Style, Tone, notice
from cogs.ui.report_lines import undoable_card
from cogs.ui.text import bold, gms_of, joined, marked, whose_table
from engine import limits
from engine.actors import Caller
from engine.tables import Table
from engine.text.names import Named, PublicName
from engine.text.wording import listed, together
from engine.views.models import HouseRuleView, IntroductionView, OfferView

Fixed = Literal[
    "A GM has decided on that reward.",
    "That was undone.",
    "The fight goes on below.",
    "This attack is not at this table.",
    "This attack is part of another channel’s story now.",
    "This fight has moved to another channel.",
    "This fight is over.",
    "This is no longer part of this channel’s story.",
    "This is no longer in the log.",
]
Wait = Literal["A roll", "An attack to answer", "A turn", "A fight, to begin", "A lucky roll’s gain, to agree"]


def fixed(text: Fixed) -> PublicCard:
    """Return a public notice whose text is one of a few constant sentences, and so can hold no secret."""
    return publish(notice(text))


def new_gms(table: Table, changed_by: Caller, is_another_table: bool) -> PublicCard:
    """Return the public notice of who a table's GMs now are, and of any move of this channel to another table."""
    lines = [marked("This channel now belongs to {}.", whose_table(table))] if is_another_table else []
    lines.append(marked("**GMs:** {}", gms_of(table)))
    return publish(Card("This table’s GMs", lines, footer=f"Changed by {changed_by.name}"))


def game_replaced(game: Named, gm: Caller, action_id: int) -> PublicCard:
    """Return the public notice that a GM has changed a game's rules."""
    return _undoable(f"{gm.name} has changed the rules of {game.name}. /rules has them.", action_id)


def game_chosen(game: Named) -> PublicCard:
    """Return the public notice that the table now plays this game."""
    return publish(notice(f"This table now plays {game.name}. Older characters keep theirs, so use /newchar."))


def setting_changed(setting: str, choice: Named, gm: Caller, action_id: int) -> PublicCard:
    """Return the public notice that one of a game's optional rules has changed, and what the new choice does."""
    return _undoable(f"{gm.name} has set the {setting.lower()} to {choice.name}: {choice.about}.", action_id)


def house_rule_made(rule: HouseRuleView, gm: Caller, action_id: int) -> PublicCard:
    """Return the public card that announces a new house rule, with an Undo button."""
    card = undoable_card("House rule", action_id, [joined([bold(rule.name), rule.meaning], ": ")], "Undo (GM)")
    return publish(replace(card, tone=Tone.GOOD, footer=f"{rule.game}, at this table · By {gm.name}"))


def house_rule_removed(rule: HouseRuleView, was_a_change: bool, sheets_keep_it: bool, action_id: int) -> PublicCard:
    """Return the public notice that a house rule is gone. `was_a_change` means that it altered a rule in the book."""
    words = "is as the book has it again" if was_a_change else "is no longer a house rule"
    keeping = " Any sheet that has it keeps it." if sheets_keep_it else ""
    return _undoable(f"{rule.name} {words}.{keeping}", action_id, "Undo (GM)")


def log_imported(gm: Caller) -> PublicCard:
    """Return the public notice that a GM has imported a log from a file."""
    return publish(notice(f"{gm.name} has imported a log from a file. /log marks its lines."))


def table_erased(by: Caller) -> PublicCard:
    """Return the public notice that someone has erased this table's campaign."""
    return publish(notice(f"{by.name} has erased this table. Its GMs and its channels stay."))


def story_continued(gm: Caller, action_id: int) -> PublicCard:
    """Return the public notice that a GM has continued another channel's story in this one."""
    text = f"{gm.name} has continued the story here. /log and recaps now hold what was public in it."
    return _undoable(text, action_id)


def shuffled(deck: Named, token: str, gm: Caller, action_id: int) -> PublicCard:
    """Return the public notice that a GM has shuffled a deck."""
    return publish(shuffle_card(deck, token, gm, action_id, is_secret=False))


def shuffle_card(deck: Named, token: str, gm: Caller, action_id: int, is_secret: bool) -> Card:
    """Return the message that says a GM has shuffled a deck, with Draw and Undo buttons."""
    buttons = [
        Button("Draw", DRAW_AGAIN(token, 1, int(is_secret)), Style.primary),
        Button("Undo (GM)", UNDO(action_id)),
    ]
    card = undoable_card("", action_id, [f"{gm.name} shuffles {deck.name}, and every card is back."])
    return replace(card, rows=[buttons])


def asks_to_move(player: Caller, name: PublicName, character_id: int) -> PublicCard:
    """Return the public request to bring a character from another table, with a button for a GM to allow it."""
    let_in = Button("Let them in (GM)", LET_IN(character_id, player.user_id), Style.success)
    return publish(notice(f"{player.name} would like to bring {name} from another table.", let_in))


def has_moved(character: IntroductionView) -> PublicCard:
    """Return the public notice that a character has moved to this table."""
    return publish(Card("", [f"{character.name} has moved to this table.", *character.remarks]))


def out_of_retirement(name: PublicName) -> PublicCard:
    """Return the public notice that a retired character is back in the party."""
    return publish(notice(f"{name} is out of retirement, and back in the party."))


def changed_in_private(by: Caller, names: Sequence[PublicName]) -> PublicCard:
    """Return the public notice that someone has changed these characters, without saying how."""
    return publish(notice(f"{by.name} has made a change to {listed(names)}. Your /log shows it."))


def still_waiting(waits: Sequence[tuple[Wait, Sequence[PublicName]]]) -> PublicCard:
    """Return the public reminder of what play is waiting for, and from whom."""
    return publish(Card("", ["Still waiting:", *(joined([wait, together(names)]) for wait, names in waits if names)]))


def reward_offered(offer: OfferView) -> PublicCard:
    """Return the card for a reward that a GM must agree. One with no id is past the cap on those that can wait."""
    text = f"{offer.name}’s {offer.cause} earns {offer.gain}, if a GM agrees."
    if not offer.id:
        full = f"They have {limits.XP_OFFERS} rewards waiting already, so a GM gives this one with /award."
        return publish(notice(f"{text} {full}"))
    agree = Button("Agree (GM)", SETTLE_OFFER(offer.id, 1), Style.success)
    return publish(notice(text, agree, Button("Decline (GM)", SETTLE_OFFER(offer.id, 0))))


def reward_not_given(offer: OfferView, was_agreed: bool, action_id: int) -> PublicCard:
    """Return the public notice that a roll's reward changed nothing: it was declined, or could not be applied."""
    outcome = "is at its highest, or is no longer on the sheet" if was_agreed else "stays as it is"
    return _undoable(f"{offer.name}’s {offer.skill or 'XP'} {outcome}.", action_id)


def _undoable(text: str, action_id: int, undo: str = "") -> PublicCard:
    """Return a public notice that is marked if its action is undone. `undo` labels a button that does that."""
    return publish(undoable_card("", action_id, [text], undo))
