"""A session in a starter, in which the dice are loaded for each act and its whole card is read."""


class Session:
    """Alex plays Ida, and Sam plays Ren. Each act fails unless it throws exactly the dice that it is given."""

    def __init__(self, table):
        self.table, self.gm, self.ida, self.ren = table, table.gm, table.alex, table.sam

    @classmethod
    async def start(cls, table, game, ida, ren=None):
        await table.gm.use("setup", game=game)
        await table.alex.bring({"game": game, "name": "Ida", **ida})
        await table.sam.bring({"game": game, "name": "Ren", **(ren or ida)})
        return cls(table)

    async def _with_dice(self, faces, act):
        dice = self.table.dice
        thrown_before = dice.thrown
        dice.load(*faces)
        reply = await act
        assert dice.thrown - thrown_before == len(faces), reply.all_text
        return reply

    async def use(self, person, command, *faces, **options):
        return await self._with_dice(faces, person.use(command, **options))

    async def meet(self, template):
        """Add an NPC, and have it roll in public so that players can name it."""
        await self.gm.use("npc add", name=template)
        [trait, *_] = (await self.ida.choices("check", "skill")).values()
        await self.gm.use("check", skill=trait, character=template)

    async def check(self, skill, *faces):
        return await self.use(self.ida, "check", *faces, skill=skill)

    async def do(self, action, *faces, **options):
        return await self.use(self.ida, "do", *faces, action=action, **options)

    async def tap(self, reply, label, *faces, person=None):
        return await self._with_dice(faces, (person or self.ida).tap(reply, label))

    async def recap(self):
        return (await (await self.ren.use("log", recap=True)).file())[1].decode()


def card(reply):
    """Return the lines of a reply's first message."""
    return reply.text.splitlines()


def follow_ups(reply):
    """Return the labels of the follow-ups that a result offers."""
    return [label for label in reply.labels if not label.startswith(("Details", "Undo", "Roll again"))]
