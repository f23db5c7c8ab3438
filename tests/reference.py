"""The docs that are made from the code. `./run dev python -m tests.reference` writes them again."""

from pathlib import Path

from discord import app_commands

from bot import COGS
from engine.text.wording import listed
from tests.samples import GAMES

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Made from the code by tests/reference.py. -->"


def roots(cog):
    return [cog.app_command] if cog.app_command else cog.get_app_commands()


def commands_page():
    lines = [
        NOTICE,
        "# Commands",
        "",
        "Options in bold are required. Descriptions that start with GM are for a table's GMs.",
    ]
    for root in (command for cog in COGS for command in roots(cog())):
        for command in (
            sorted(root.commands, key=lambda command: command.name) if isinstance(root, app_commands.Group) else [root]
        ):
            lines += ["", f"## /{command.qualified_name}", "", command.description]
            lines += ["", "| option | meaning |", "|---|---|"] if command.parameters else []
            for option in command.parameters:
                name = f"**`{option.display_name}`**" if option.required else f"`{option.display_name}`"
                lines.append(f"| {name} | {option.description} |")
    return lines


def rules_page(game):
    lines = [NOTICE, f"# {game.name}", ""]
    lines += [
        f"How Tablehand plays {game.about}, in our own words. Its id is `{game.id}`, and `/rules` shows the same text."
    ]
    for topic in game.topics():
        lines += ["", f"## {topic.name}"]
        for source, rules in topic.parts:
            lines += ["", f"**{source}**", "", *(f"- {line}" for line in rules)]
    lines += ["", "## Skills", "", "| skill | rests on | for |", "|---|---|---|"]
    for skill in (trait for trait in game.checks.traits(None) if not trait.is_attribute):
        others = f" (or {listed(skill.aliases, 'or')})" if skill.aliases else ""
        lines.append(f"| {skill.name}{others} | {', '.join(skill.basis) or 'no attribute'} | {skill.about} |")
    return lines


def pages():
    made = {"commands.md": commands_page(), **{f"rules-{game.id}.md": rules_page(game) for game in GAMES.values()}}
    return {name: "\n".join(lines) + "\n" for name, lines in made.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
