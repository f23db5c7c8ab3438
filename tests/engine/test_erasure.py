"""Taking a forgotten user out of what they shared with others."""

from engine.combat.encounter import Encounter, Tick, Turn
from engine.erasure import Erasure
from engine.journal.events import PassedOver


def test_a_fight_keeps_only_other_characters_ticks_in_its_present_and_past_turns():
    theirs, other = (Tick(character_id=character_id, event=PassedOver()) for character_id in (5, 6))
    turn = Turn(ticks=(theirs, other))
    encounter = Encounter(id=1, channel_id=10, turn=turn, past_turns={0: turn})
    erased = Erasure(user_ids=frozenset([1]), character_ids=frozenset([5])).entity(encounter)
    assert erased.turn.ticks == erased.past_turns[0].ticks == (other,)
