"""A table: one group's game, GMs and settings."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

from pydantic import Field

from engine import limits
from engine.entities import Document, Entity, EntityKind
from engine.errors import Refusal, Remedy
from engine.frozen import FrozenModel
from engine.games import BUILT_IN, Games, games_under, starter_texts
from engine.rules.game import FormerNames, Game
from engine.rules.house import NO_HOUSE, SKILL, WEAPON, House, Rule
from engine.rules.sheets import HouseRules
from engine.text.names import key


class GameMasters(FrozenModel):
    """The users and roles who are a table's GMs."""

    users: tuple[int, ...] = ()
    roles: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.users) + len(self.roles)

    def plus(self, other: "GameMasters") -> "GameMasters":
        """Return these GMs with the other's users and roles added."""
        return GameMasters(
            users=tuple(dict.fromkeys(self.users + other.users)), roles=tuple(dict.fromkeys(self.roles + other.roles))
        )

    def minus(self, other: "GameMasters") -> "GameMasters":
        """Return these GMs without the other's users and roles."""
        return GameMasters(
            users=tuple(user for user in self.users if user not in other.users),
            roles=tuple(role for role in self.roles if role not in other.roles),
        )


class TableSettings(FrozenModel):
    """A table's game, GMs, house rules and other choices."""

    game: str = next(iter(BUILT_IN))
    gms: GameMasters | None = None  # None until one is named; until then, whoever can manage the server
    gms_changed_at: int | None = None  # shown to all, since the announcement may have been in a private channel
    players_may_enter: bool = True  # free entry and import
    house: dict[str, dict[str, str]] = {}  # each game's choices
    added: dict[str, House] = {}  # and its other house rules
    game_files: dict[str, str] = {}  # the digest of each game's file
    former_names: dict[str, FormerNames] = {}  # by game, and outside the journal, so that they outlast an undo
    earlier_channels: dict[int, tuple[int, ...]] = {}  # for a channel, those whose story it continues
    offered_stories: dict[int, tuple[int, ...]] = {}  # the same, in GMs' recaps alone until one of them continues it
    moved_to_channel_id: int | None = None  # the channel that took it in when it had none, or when its first one left
    from_files: tuple[Any, ...] = Field(default=(), exclude=True)  # those games, which storage fills in

    def but(self, **changes: object) -> Self:
        """Return a copy with these fields changed, and with its cached games dropped."""
        changed = super().but(**changes)
        changed.__dict__.pop("games", None)
        return changed

    @cached_property
    def games(self) -> Games:
        """The built-in games under this table's house rules, and its games from files, by id."""
        return games_under(self.house, self.added, self.from_files)

    def with_loaded_games(self, from_files: Sequence[Game[Any]]) -> Self:
        """Return stored settings with the games that they name attached."""
        settings = self.but(from_files=tuple(from_files))
        settings.__dict__["games"] = Games(self.games, **{game.id: game for game in from_files})
        return settings

    @property
    def rules(self) -> object:
        """The added house rules and the game files, which are compared to tell whether the rules have changed."""
        return self.added, self.game_files

    @property
    def default_game(self) -> Game[Any]:
        return self.games[self.game]

    def for_a_new_table(self, gm_id: int) -> "TableSettings":
        """Return settings for a new table: these, less game files and added house rules, which are one table's."""
        game = self.game if self.game in BUILT_IN else TableSettings().game
        gms = GameMasters(users=(gm_id,))
        return TableSettings(
            game=game,
            gms=gms,
            gms_changed_at=self.gms_changed_at,
            players_may_enter=self.players_may_enter,
            house=self.house,
        )

    def offering_story(self, channel_id: int, old_channel_id: int) -> "TableSettings":
        """Return these settings with an old channel's story waiting to be continued in another, unless it has been."""
        known = set(self.story_channels(channel_id))
        story = [old_id for old_id in self.story_channels(old_channel_id) if old_id not in known]
        return self.but(offered_stories=_with_channels(self.offered_stories, channel_id, story)) if story else self

    def continuing_story(self, channel_id: int) -> "TableSettings":
        """Return these settings with the story that was waiting in this channel, if any, made public there."""
        offered = dict(self.offered_stories)
        if story := offered.pop(channel_id, ()):
            return self.but(
                earlier_channels=_with_channels(self.earlier_channels, channel_id, story), offered_stories=offered
            )
        return self

    def choosing_story(self, channel_id: int, old_channel_id: int) -> "TableSettings":
        """Return these settings with one old channel's story made public in another, and no other left waiting."""
        others = {other_id: story for other_id, story in self.offered_stories.items() if other_id != channel_id}
        return self.but(offered_stories=others).offering_story(channel_id, old_channel_id).continuing_story(channel_id)

    def with_stories_of(self, other: "TableSettings") -> "TableSettings":
        """Return these settings with the other's continued and waiting stories as well."""
        earlier, offered = self.earlier_channels, self.offered_stories
        for channel_id, story in other.earlier_channels.items():
            earlier = _with_channels(earlier, channel_id, story)
        for channel_id, story in other.offered_stories.items():
            offered = _with_channels(offered, channel_id, story)
        return self.but(earlier_channels=earlier, offered_stories=offered)

    def house_rules(self, game: str) -> HouseRules:
        """Return the option that this table has chosen for each of a game's settings."""
        return self.house.get(game, {})

    def with_house_rule(self, game: str, key: str, choice: str) -> "TableSettings":
        """Return the settings with an option chosen for one of a game's settings, such as its power scale."""
        return self.but(house={**self.house, game: {**self.house_rules(game), key: choice}})

    def with_house(self, game: str, house: House) -> "TableSettings":
        """Return the settings with all of a game's added house rules replaced by these."""
        return self.but(added={other: rules for other, rules in {**self.added, game: house}.items() if rules})

    def with_rule(self, game: str, rule: Rule) -> "TableSettings":
        """Return the settings with one house rule, such as a custom weapon, added to a game or replaced."""
        return self.with_house(game, self.added.get(game, NO_HOUSE).with_rule(rule))

    def with_game(self, game: Game[Any]) -> "TableSettings":
        """Return the settings with this game added, in place of any with the same id."""
        if game.id in BUILT_IN:
            raise Refusal(f"id: {game.id} is a built-in game's. Pick another.")
        for other in (other for other in self.games.values() if other.id != game.id and {*other.keys} & {*game.keys}):
            raise Refusal(
                f"This table has {other.name} (id {other.id}), which is too similar. Both name and id must differ."
            )
        others = self.without_game(game.id)
        if len(others.game_files) >= limits.GAMES:
            raise Refusal(f"A table has room for {limits.GAMES} games from files. Remove one first.")
        if sum(kept.weight for kept in (*others.from_files, game)) > limits.GAME_BYTES:
            raise Refusal("This table's games are very large, and it has no room for this one. Remove one first.")
        added = others.but(game_files={**self.game_files, game.id: game.digest}, from_files=(*others.from_files, game))
        return added.with_former_names(game.id, game.former_names)

    def story_channels(self, channel_id: int) -> tuple[int, ...]:
        """Return a channel, and then those whose story it continues."""
        return channel_id, *self.earlier_channels.get(channel_id, ())

    def with_former_names(self, game_id: str, names: FormerNames) -> "TableSettings":
        """Return the settings with a game's former names. Those of a few removed games are kept for an undo."""
        by_game = {**self.former_names, game_id: names[: limits.FORMER_NAMES]}
        removed = [other for other in by_game if other not in self.game_files]
        forgotten = removed[: -limits.OLD_GAME_FILES]
        return self.but(former_names={game: kept for game, kept in by_game.items() if kept and game not in forgotten})

    def playing(self, game: Game[Any]) -> "TableSettings":
        """Return the settings with this as the table's game.

        A starter is copied, so that no later release changes it.
        """
        if game.id not in self.games and game.digest not in starter_texts():
            raise Refusal(f"The table that this channel joins has no {game.name}.", Remedy.IMPORT_GAME)
        return (self if game.id in self.games else self.with_game(game)).but(game=game.id)

    def checked(self) -> Self:
        """Return these settings, unless their games clash with each other or pass a cap."""
        settings = TableSettings()
        for game in self.from_files:
            settings = settings.with_game(game)
        return self

    def without_game(self, game_id: str) -> "TableSettings":
        game_files = {other: digest for other, digest in self.game_files.items() if other != game_id}
        return self.but(game_files=game_files, from_files=tuple(game for game in self.from_files if game.id != game_id))


def _with_channels(
    stories: dict[int, tuple[int, ...]], channel_id: int, added: Sequence[int]
) -> dict[int, tuple[int, ...]]:
    """Return the stories with more earlier channels for one channel. Past the limit, the oldest are dropped."""
    earlier = tuple(dict.fromkeys((*added, *stories.get(channel_id, ()))))[: limits.EARLIER_CHANNELS]
    others = [(other_id, story) for other_id, story in stories.items() if other_id != channel_id]
    return dict([*others, (channel_id, earlier)][-limits.EARLIER_CHANNELS :])


class Table(Entity):
    """One gaming group on a server, with its settings. The journal records changes to those."""

    KIND = EntityKind.TABLE

    guild_id: int
    home_channel_id: int | None  # None for the server's own table
    settings: TableSettings

    @property
    def main_channel_id(self) -> int | None:
        """The channel that it was last brought back to, or the latest to take up its first channel's story, or that."""
        if self.settings.moved_to_channel_id:
            return self.settings.moved_to_channel_id
        stories = (*self.settings.offered_stories.items(), *self.settings.earlier_channels.items())
        successors = [channel_id for channel_id, earlier in stories if self.home_channel_id in earlier]
        return successors[-1] if successors else self.home_channel_id

    def journal_fields(self) -> dict[str, Any]:
        """Return the values that the journal compares. Each house rule has a key, so that it is undone alone."""
        settings = self.settings
        return {
            "game": settings.game,
            "gms": settings.gms,
            "players_may_enter": settings.players_may_enter,
            "game_files": settings.game_files,
            "earlier_channels": settings.earlier_channels,
            "offered_stories": settings.offered_stories,
            "choices": {
                f"{game} {name}": choice for game, choices in settings.house.items() for name, choice in choices.items()
            },
            "house_rules": {
                f"{game} {rule.kind} {key(rule.name)}": rule
                for game, house in settings.added.items()
                for rule in house.rules
            },
        }

    def with_journal_fields(self, document: Document) -> Self:
        """Return the table with these values. Storage must then load any game file that has come back."""
        game_files = document["game_files"]
        settings = TableSettings(
            game=document["game"],
            gms=document["gms"],
            gms_changed_at=self.settings.gms_changed_at,
            moved_to_channel_id=self.settings.moved_to_channel_id,
            players_may_enter=document["players_may_enter"],
            game_files=game_files,
            former_names=self.settings.former_names,
            earlier_channels=document["earlier_channels"],
            offered_stories=document["offered_stories"],
            from_files=tuple(game for game in self.settings.from_files if game_files.get(game.id) == game.digest),
        )
        for name, choice in document["choices"].items():
            game, setting = name.split(" ")
            settings = settings.with_house_rule(game, setting, choice)
        rules = [(name.split(" ")[0], Rule.model_validate(rule)) for name, rule in document["house_rules"].items()]
        for game, rule in sorted(rules, key=lambda pair: pair[1].kind != SKILL):  # a weapon may use a house skill
            if rule.kind == WEAPON:
                settings.games[game].require_house_rule_editor().rule(WEAPON, rule.name, rule.uses[0], rule.amount)
            settings = settings.with_rule(game, rule)
        return self.but(settings=settings)


class ChannelLink(Entity):
    """Which table a channel belongs to. Its id is the channel's."""

    KIND = EntityKind.CHANNEL

    table_id: int
