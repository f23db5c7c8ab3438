"""What a control holds, and the controls that appear on the cards of more than one package."""

from typing import Generic, ParamSpec
from zlib import crc32

from engine.text.names import key

P = ParamSpec("P")


class Address(Generic[P]):
    """The typed name that routes a button, menu or form to its handler. Old messages hold it, so it must not change."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> str:
        """Return the custom id that calls the control with these arguments, each an int or a short key."""
        return ":".join(map(str, (self.name, *args)))


def short_id(name: str) -> int:
    """Return a number that stands for a name in a control's address, which has no room for the name itself."""
    return crc32(key(name).encode())


CANCEL = Address[[]]("cancel")
TAKE_REMEDY = Address[str]("remedy")
SHOW_WHOLE = Address[[]]("card.whole")
UNDO = Address[int]("undo")
REVEAL = Address[int]("secret.reveal")
REVEAL_PICKED = Address[[]]("secret.pick")
CONTINUE_STORY = Address[[]]("story.continue")
CONTINUE_CHOSEN_STORY = Address[int]("story.continue chosen")  # its channel
READ_SECRET = Address[int]("secret.read")
READ_WHISPER = Address[int]("whisper.read")
READ_WHISPER_PICKED = Address[[]]("whisper.pick")
ROLL_AGAIN = Address[int]("dice.again")

LIST_PAGE = Address[int, int]("roster.page")

CHECK_AGAIN = Address[int]("check.again")
ROLL_DETAILS = Address[int]("check.details")
FOLLOW_UP = Address[int, int, int, int]("check.after")
SPEND_XP = Address[int, int]("check.xp")  # on cards from before that was a follow-up

# A game's actions. The fight and its revision are 0 unless the action is to end that turn.
DO = Address[int, int, int, int]("do")  # a character, the `short_id` of an action's name, a fight and its revision
DO_PICKED = Address[int, int, int, int]("do.pick")  # a character, a fight, its revision, and any number for the menu
LIST_ACTIONS = Address[int, int]("do.list")

ROLL_GM_SAVED = Address[[]]("dice.gm")
ROLL_SAVED = Address[int]("dice.saved")

SETTLE_OFFER = Address[int, int]("offer")

OPEN_NUMBERS = Address[int, int, int]("npc.numbers")

DRAW_AGAIN = Address[str, int, int]("draw.again")
SHUFFLE = Address[str, int]("draw.shuffle")
LET_IN = Address[int, int]("roster.move")
