"""The Cog for /sheet, whose pages come from several modules."""

from cogs.characters.sheet.bag import BagPages
from cogs.characters.sheet.counters import CounterPage
from cogs.characters.sheet.more import More
from cogs.characters.sheet.overview import Overview
from cogs.characters.sheet.rolls import Rolls
from cogs.characters.sheet.skills import Skills


class Sheets(Overview, Skills, Rolls, CounterPage, BagPages, More):
    pass
