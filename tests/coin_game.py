"""The smallest game that plays: flip a coin for each point of a trait, and count the heads.

docs/adding-a-game.md walks through it.
"""

from math import comb

from engine.dice.rolls import Difficulty, Roll, modifier_total, pass_or_fail, throw
from engine.rules.game import Game
from engine.rules.plans import Level
from engine.rules.screens import Form, Section, Step, TextField
from engine.rules.sheets import Option, Sheet, SheetValue, Trait
from engine.text.names import pick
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
        form = Form("split", "Split", "Coins for Brawn", (TextField("Brawn", str(self.finish(draft).coins["Brawn"])),))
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

    def number(self, sheet, trait):
        return sheet.coins[trait.name]

    def value(self, sheet, trait):
        return str(sheet.coins[trait.name])

    def difficulties(self):
        return list(map(Level, HEADS_NEEDED))

    def difficulty(self, typed, trait):
        name = pick(typed or "Simple", self.difficulties(), "difficulty").name
        return Difficulty(name=name, value=HEADS_NEEDED[name])

    def coins(self, sheet, plan):
        return max(1, sheet.coins[plan.trait.name] + modifier_total(plan.modifiers))

    def require_usable(self, modifiers):
        pass

    def chance(self, sheet, plan):
        coins = self.coins(sheet, plan)
        return sum(comb(coins, heads) for heads in range(plan.difficulty.value, coins + 1)) / 2**coins

    def roll(self, sheet, plan, dice):
        coins = throw(dice, self.coins(sheet, plan), 2)
        return Roll(
            game="coins",
            what=plan.trait.name,
            difficulty=plan.difficulty,
            modifiers=plan.modifiers,
            throws=(coins,),
            total=coins.faces.count(2),
            rival=plan.difficulty.value,
            outcome=pass_or_fail(coins.faces.count(2) >= plan.difficulty.value),
            chance=self.chance(sheet, plan),
        )

    def oppose(self, sheet, plan, rival, rival_plan, dice):
        roll, rival_roll = self.roll(sheet, plan, dice), self.roll(rival, rival_plan, dice)
        won = roll.total > rival_roll.total
        return (
            roll.but(rival=rival_roll.total, outcome=pass_or_fail(won), chance=None),
            rival_roll.but(rival=roll.total, outcome=pass_or_fail(not won), chance=None),
        )

    def describe_roll(self, roll):
        return f"Rolled {roll.total} heads against {roll.rival}"


class Display:
    def sections(self, sheet):
        return (Section("Coins", tuple((name, str(coins)) for name, coins in sheet.coins.items())),)

    introduction = sections

    def readings(self, sheet):
        return [SheetValue(name=name, value=coins) for name, coins in sheet.coins.items()]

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
