"""What a channel may see of its table's rules, clocks and rewards."""

from typing import Any

from engine.characters import clocks
from engine.characters.character import Character
from engine.characters.party import Party
from engine.rules.game import Game
from engine.rules.house import Rule
from engine.views.models import ClockView, HouseRuleView, OfferView, PublicClock


def house_rule_view(game: Game[Any], rule: Rule) -> HouseRuleView:
    """Return a house rule in words for a card, with the name of its game."""
    return HouseRuleView(rule.name, game.require_house_rule_editor().in_words(rule), game.name)


def clock_view(party: Party, clock_id: int) -> ClockView | None:
    """Return a clock, secret or not, or None if it has been removed."""
    found = clocks.with_id(party, clock_id)
    if found is None:
        return None
    name, clock = found
    return ClockView(clock_id, name, clocks.face(clock), clock.filled, clock.size)


def public_clock_view(party: Party, clock_id: int, channel_ids: tuple[int, ...]) -> PublicClock | None:
    """Return a clock if it is shown in any of these channels."""
    found, view = clocks.with_id(party, clock_id), clock_view(party, clock_id)
    return PublicClock(view) if view and found and found[1].is_seen_from(*channel_ids) else None


def offer_view(offer_id: int, character: Character, skill: str | None, cause: str = "lucky roll") -> OfferView:
    """Return a reward that waits for a GM: a die in this skill or, with none, XP."""
    gain = f"+1 die in {skill}" if skill else f"{character.game.require_experience().EARNED} XP"
    return OfferView(offer_id, character.public_name, gain, skill or "", cause)
