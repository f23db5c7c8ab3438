"""The actor's unfinished characters: one for each game at a table."""

from collections.abc import Awaitable, Callable

from engine.characters.drafts import SavedDraft
from engine.errors import Refusal, Remedy
from engine.journal.actions import Action, Change, ChangeMode, Kind, Visibility
from engine.journal.state import Scene
from engine.rules.sheets import Draft


class Drafts:
    """Reads and saves the actor's unfinished characters."""

    def __init__(self, scene: Scene, record: Callable[[Action], Awaitable[Action]]) -> None:
        self._saved = scene.state.live(SavedDraft)
        self._user_id = scene.actor.user_id
        self._record = record

    def open(self) -> dict[int, Draft]:
        """Return the actor's drafts, by id."""
        own_drafts = [saved for saved in self._saved if saved.user_id == self._user_id]
        return {saved.id: saved.draft for saved in sorted(own_drafts, key=lambda saved: saved.draft.game)}

    def by_players(self, game_id: str) -> int:
        """Return how many drafts players have in this game. That a GM is making someone is a secret."""
        return sum(saved.draft.game == game_id and not saved.draft.by_gm for saved in self._saved)

    def _mine(self, draft_id: int) -> SavedDraft:
        """Return the actor's stored draft with this id, or refuse if it is finished or discarded."""
        for saved in self._saved:
            if (saved.id, saved.user_id) == (draft_id, self._user_id):
                return saved
        raise Refusal("That character is finished, or its draft was discarded.", Remedy.NEW_CHARACTER)

    def get(self, draft_id: int) -> Draft:
        return self._mine(draft_id).draft

    async def _change(self, change: Change[SavedDraft]) -> Action:
        """Record a change to a draft as a private action."""
        return await self._record(Action(Kind.DRAFT, Visibility.PRIVATE, changes=[change]))

    async def add(self, draft: Draft) -> int:
        """Store a new draft, and return its id."""
        action = await self._change(Change(None, SavedDraft(user_id=self._user_id, draft=draft), ChangeMode.PERMANENT))
        return int(action.changes[0].after.id)

    async def save(self, draft_id: int, draft: Draft) -> Draft:
        """Store a draft as its next revision, and return that."""
        saved, draft = self._mine(draft_id), draft.but(revision=draft.revision + 1)
        await self._change(Change(saved, saved.but(draft=draft)))
        return draft

    async def discard(self, draft_id: int) -> Action:
        saved = self._mine(draft_id)
        return await self._change(Change(saved, saved.but(removed=True)))

    def finishing(self, draft_id: int) -> Change[SavedDraft]:
        """Return the change that ends a draft for good, for the action that makes its character."""
        saved = self._mine(draft_id)
        emptied = Draft(game=saved.draft.game, method=saved.draft.method)
        return Change(saved, saved.but(removed=True, draft=emptied), ChangeMode.PERMANENT)
