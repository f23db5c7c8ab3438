"""The types of commands' options. Each parses what was typed, and says whether the channel may see it."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Transform

from cogs.ui.app import App, Interaction
from cogs.ui.entries import picked_id
from cogs.ui.secrecy import Secrecy
from engine import limits
from engine.characters.character import character_name
from engine.dice.amounts import read_change, read_typed_amount, read_weapon_damage
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.text import durations
from engine.text.parsing import one_line, read_name, read_note

T = TypeVar("T")

_SIGNED_NUMBER_OR_DETAILS = re.compile(r"[-+＋−–－] ?\d|·")


class OptionType(app_commands.Transformer[App]):
    """A transformer that also says how secret its option is."""

    def __init__(self, secrecy: Secrecy = Secrecy.SECRET_FOR_NPCS) -> None:
        self._secrecy = secrecy

    def secrecy_of(self, value: Any) -> Secrecy:
        """Return how secret this value is, as it was sent."""
        return self._secrecy


class TextOption(OptionType):
    """Text, which is put on one line and then handed whole to one of the engine's parsers."""

    def __init__(self, parse: Callable[[str], object] = str, secrecy: Secrecy = Secrecy.SECRET_FOR_NPCS) -> None:
        super().__init__(secrecy)
        self._parse = parse

    async def transform(self, interaction: Interaction, value: str | int, /) -> object:
        text = one_line(str(value))
        if not text:
            raise Refusal("One of those options is empty. Fill it in, or leave it out.")
        return self._parse(text)


class IntegerOption(OptionType):
    """A whole number, whose range Discord enforces."""

    def __init__(self, low: int, high: int, secrecy: Secrecy) -> None:
        super().__init__(secrecy)
        self._low, self._high = low, high

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.integer

    @property
    def min_value(self) -> int:
        return self._low

    @property
    def max_value(self) -> int:
        return self._high

    async def transform(self, interaction: Interaction, value: int, /) -> int:
        return value


class CheckOption(TextOption):
    """Part of a check. Its card shows the skill and the difficulty, but none of an NPC's numbers."""

    def secrecy_of(self, value: str) -> Secrecy:
        return Secrecy.SECRET_FOR_NPCS if _SIGNED_NUMBER_OR_DETAILS.search(value) else Secrecy.PUBLIC


class CharactersOption(TextOption):
    """Names of characters. Whether they are secret is known only once cogs.ui.pickers has looked them up."""


class EntryQuery(NamedTuple):
    """A journal entry as someone named it."""

    text: str
    id: int | None  # None unless it was picked from the suggestions


class EntryOption(TextOption):
    """A journal entry. Its id tells nobody anything, but its words may be secret."""

    def __init__(self) -> None:
        super().__init__(lambda text: EntryQuery(text, picked_id(text)))

    def secrecy_of(self, value: str) -> Secrecy:
        return Secrecy.SECRET if picked_id(value) is None else Secrecy.PUBLIC


def _name_option(what: str, longest: int) -> TextOption:
    """Return the type of an option that takes a name of at most `longest` characters. `what` is for its refusals."""
    return TextOption(partial(read_name, what=what, longest=longest))


# These are looked up later, in a sheet or a game that can be read only once the command has reached its table.
Text = Transform[str, TextOption()]
PublicText = Transform[str, TextOption(secrecy=Secrecy.PUBLIC)]
CheckText = Transform[str, CheckOption()]
Characters = Transform[str, CharactersOption(secrecy=Secrecy.PUBLIC)]

CharacterName = Transform[str, TextOption(character_name)]
SkillName = Transform[str, _name_option("A skill's name", limits.SKILL_NAME_LENGTH)]
EffectName = Transform[str, _name_option("An effect's name", limits.SKILL_NAME_LENGTH)]
RollName = Transform[str, _name_option("A saved roll's name", limits.SKILL_NAME_LENGTH)]
SessionName = Transform[str, _name_option("A session's name", limits.NAME_LENGTH)]

Note = Transform[str, TextOption(read_note)]
PublicNote = Transform[str, TextOption(read_note, Secrecy.PUBLIC)]
StoryNote = Transform[str, TextOption(partial(read_note, longest=limits.STORY_NOTE))]

Amount = Transform[Node, TextOption(read_typed_amount)]
PublicAmount = Transform[Node, TextOption(read_typed_amount, Secrecy.PUBLIC)]
AmountOrZero = Transform[Node, TextOption(partial(read_typed_amount, least=0))]
WeaponDamage = Transform[Node, TextOption(read_weapon_damage)]
CounterChange = Transform[Node, TextOption(read_change)]
Minutes = Transform[int, TextOption(durations.read)]
JournalEntry = Transform[EntryQuery, EntryOption()]

Modifier = Transform[int, IntegerOption(-limits.MODIFIER, limits.MODIFIER, Secrecy.SECRET_FOR_NPCS)]
PublicModifier = Transform[int, IntegerOption(-limits.MODIFIER, limits.MODIFIER, Secrecy.PUBLIC)]
Initiative = Transform[int, IntegerOption(-limits.LARGEST_NUMBER, limits.LARGEST_NUMBER, Secrecy.SECRET)]


def secrecy_of(transformer: object, value: object) -> Secrecy:
    """Return how secret an option is. Text or a number whose type does not say is kept secret for NPCs."""
    if isinstance(transformer, OptionType):
        return transformer.secrecy_of(value)
    return Secrecy.PUBLIC if isinstance(value, bool) else Secrecy.SECRET_FOR_NPCS


def anywhere(command: T) -> T:
    """Mark a command as one that a user can install, and then use on any server and in any chat."""
    installed = app_commands.allowed_installs(guilds=True, users=True)(command)
    return app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(installed)
