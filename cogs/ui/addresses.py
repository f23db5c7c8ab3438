"""What a control holds, and the controls that appear on the cards of more than one package."""

from typing import Generic, ParamSpec

P = ParamSpec("P")


class Address(Generic[P]):
    """The name is in messages that were sent long ago, so its meaning must not change."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> str:
        """Return the custom id that calls the control with these arguments, each an int or a short key."""
        return ":".join(map(str, (self.name, *args)))


CANCEL = Address[[]]("cancel")
TAKE_REMEDY = Address[str]("remedy")
SHOW_WHOLE = Address[[]]("card.whole")
UNDO = Address[int]("undo")
REVEAL = Address[int]("secret.reveal")
REVEAL_PICKED = Address[[]]("secret.pick")
CONTINUE_STORY = Address[[]]("story.continue")
READ_SECRET = Address[int]("secret.read")
READ_WHISPER = Address[int]("whisper.read")
READ_WHISPER_PICKED = Address[[]]("whisper.pick")
ROLL_AGAIN = Address[int]("dice.again")

LIST_PAGE = Address[int, int]("roster.page")

ROLL_FROM_SHEET = Address[int]("check.sheet")
SPEND_XP = Address[int, int]("check.xp")
ROLL_GM_SAVED = Address[[]]("dice.gm")
ROLL_SAVED = Address[int]("dice.saved")

SETTLE_OFFER = Address[int, int]("offer")

OPEN_NUMBERS = Address[int, int, int]("npc.numbers")

DRAW_AGAIN = Address[str, int, int]("draw.again")
SHUFFLE = Address[str, int]("draw.shuffle")
