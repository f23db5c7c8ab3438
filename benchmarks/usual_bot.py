"""The usual way to write it: an async ORM, WAL, and one transaction that reads a sheet and logs a d20 roll."""

import os
from typing import Any

import d20
import discord
from discord import app_commands
from sqlalchemy import JSON, BigInteger, Index, event, select
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from benchmarks.players import PLAYERS, SHEET


class Base(DeclarativeBase):
    pass


class Character(Base):
    __tablename__ = "characters"
    __table_args__ = (Index("by_owner", "guild_id", "user_id"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    guild_id: Mapped[int] = mapped_column(BigInteger)
    user_id: Mapped[int] = mapped_column(BigInteger)
    sheet: Mapped[dict[str, Any]] = mapped_column(JSON)


class LoggedRoll(Base):
    __tablename__ = "rolls"
    id: Mapped[int] = mapped_column(primary_key=True)
    character_id: Mapped[int] = mapped_column(index=True)
    text: Mapped[str]


engine = create_async_engine("sqlite+aiosqlite:///usual.db", connect_args={"timeout": 30})
sessions = async_sessionmaker(engine, expire_on_commit=False)


@event.listens_for(engine.sync_engine, "connect")
def configure(connection: Any, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL"):
        connection.cursor().execute(f"PRAGMA {pragma}")


class Client(discord.Client):
    async def setup_hook(self) -> None:
        async with engine.begin() as connection:
            await connection.run_sync(Base.metadata.create_all)
        async with sessions.begin() as session:
            session.add_all(Character(guild_id=guild, user_id=user, sheet=SHEET) for guild, user in PLAYERS)


def main() -> None:
    client = Client(intents=discord.Intents(guilds=True))

    @app_commands.CommandTree(client).command(description="Check a skill")
    async def check(interaction: discord.Interaction, skill: str, difficulty: str) -> None:
        async with sessions.begin() as session:
            query = select(Character).filter_by(guild_id=interaction.guild_id, user_id=interaction.user.id)
            character = (await session.scalars(query)).one()
            roll = d20.roll(f"1d100 - {character.sheet['skills'][skill]}")
            passed = roll.total < character.sheet["attributes"]["agility"] - 40
            text = f"{'Success' if passed else 'Failure'}: Rolled {roll}"
            session.add(LoggedRoll(character_id=character.id, text=text))
        await interaction.response.send_message(text)

    client.run(os.environ["DISCORD_TOKEN"])
