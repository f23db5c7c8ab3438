"""The parts of a character that no game owns."""

from engine.frozen import Frozen


class Parts(Frozen):
    rolls: dict[str, str] = {}  # saved rolls: each name's notation
