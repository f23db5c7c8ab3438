"""The smallest game that plays: flip a coin for each point of a trait, and count the heads.

docs/adding-a-game.md walks through it.
"""

from math import comb

from engine.dice.rolls import Roll, throw
from engine.rules.game import Game
from engine.rules.screens import Blank, Form, Section, Step
from engine.rules.sheets import Option, Sheet, Trait
from engine.text.names import Named, pick
from engine.text.parsing import read_number

HEADS_NEEDED = {"Simple": 1, "Tricky": 2}


class CoinSheet(Sheet):
    coins: dict[str, int]


class Creation:
    def methods(self):
        return [Option("Split", id="split")]

    def roll(self, method, dice):
        return (throw(dice, 2, 4),)

    def steps(self, draft):
        form = Form("split", "Split", "Coins for Brawn", (Blank("Brawn", str(self.finish(draft).coins["Brawn"])),))
        return [Step("Coins", "Brains gets what Brawn leaves.", Display().sections(self.finish(draft)), (form,))]

    def answer(self, draft, key, values):
        return {key: {"Brawn": read_number(values[0], "Brawn", 1, draft.throws[0].total - 1)}}

    def suggest(self, draft):
        return draft.answers or {"split": {"Brawn": draft.throws[0].total // 2}}

    def finish(self, draft):
        brawn = draft.answers.get("split", {"Brawn": 1})["Brawn"]
        return CoinSheet(coins={"Brawn": brawn, "Brains": draft.throws[0].total - brawn})


class Checks:
    def traits(self, sheet):
        return [Trait("Brawn"), Trait("Brains")]

    def value(self, sheet, trait):
        return str(sheet.coins[trait.name])

    def difficulties(self):
        return list(map(Named, HEADS_NEEDED))

    def difficulty(self, typed, trait):
        return pick(typed or "Simple", self.difficulties(), "difficulty").name

    def chance(self, sheet, trait, difficulty, modifier):
        coins = max(1, sheet.coins[trait.name] + modifier)
        return sum(comb(coins, heads) for heads in range(HEADS_NEEDED[difficulty], coins + 1)) / 2**coins

    def check(self, sheet, trait, difficulty, modifier, dice):
        flips = throw(dice, max(1, sheet.coins[trait.name] + modifier), 2)
        heads, needed = flips.faces.count(2), HEADS_NEEDED[difficulty]
        chance = self.chance(sheet, trait, difficulty, modifier)
        return Roll(
            game="coins",
            what=trait.name,
            difficulty=difficulty,
            throws=(flips,),
            total=heads,
            rival=needed,
            success=heads >= needed,
            chance=chance,
        )

    def oppose(self, sheet, trait, modifier, rival, rival_trait, dice):
        ours, theirs = (
            self.check(sheet, trait, "Simple", modifier, dice),
            self.check(rival, rival_trait, "Simple", 0, dice),
        )
        won = ours.total > theirs.total
        return (
            ours.but(opposed=True, rival=theirs.total, success=won, chance=None),
            theirs.but(opposed=True, rival=ours.total, success=not won, chance=None),
        )

    def working(self, roll):
        return f"Rolled {roll.total} heads against {roll.rival}"


class Display:
    def sections(self, sheet):
        return (Section("Coins", tuple((name, str(coins)) for name, coins in sheet.coins.items())),)

    introduction = sections

    def gains(self, sheet):
        return ()

    def chart(self, sheet):
        return [["Difficulty", "Heads"], *([name, str(heads)] for name, heads in HEADS_NEEDED.items())]


GAME = Game(
    "Coins",
    "a coin game",
    id="coins",
    blank=CoinSheet(coins={}),
    creation=Creation(),
    checks=Checks(),
    display=Display(),
)
