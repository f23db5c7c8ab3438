"""/character, whose subcommands come from several modules."""

from discord.ext import commands

from cogs.characters.about import About
from cogs.characters.editing import Editing
from cogs.characters.fields import Fields
from cogs.characters.files import Files
from cogs.characters.importing import Importing
from cogs.characters.roster import Roster
from cogs.characters.saved_rolls import SavedRolls
from cogs.characters.spending import Spending


class Characters(
    Roster,
    Editing,
    Spending,
    SavedRolls,
    About,
    Fields,
    Files,
    Importing,
    commands.GroupCog,
    name="character",
    description="Manage characters",
):
    pass
