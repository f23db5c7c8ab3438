"""Journal lines in words: for the log, for a recap, and for picking one."""

from collections.abc import Sequence
from dataclasses import dataclass

from cogs.ui.results import outcome
from engine.journal.actions import Kind, Line
from engine.journal.differences import differences
from engine.text.names import Named, pick
from engine.text.wording import clipped

_CAUSES = {
    Kind.ATTACK: "attacked",
    Kind.DAMAGE: "damaged",
    Kind.HEAL: "healed",
    Kind.IMPORT: "imported",
    Kind.SPEND: "spent points",
    Kind.SKILL: "new skill",
    Kind.SET: "set by a GM",
    Kind.AWARD: "awarded",
    Kind.DOWNTIME: "downtime",
    Kind.CRITICAL: "gained by a critical",
    Kind.UNDO: "undo",
    Kind.REPEAT: "a repeat",
}


def summary(line: Line) -> list[str]:
    """The parts of a line that follow the name."""
    if line.change:
        parts = [_CAUSES.get(line.kind, ""), ", ".join(differences(line.change)), "undone" if line.undone else ""]
    else:
        assert line.roll is not None
        how = "opposed" if line.roll.opposed else str(line.roll.difficulty or "")
        result = outcome(line.roll) or ("blind" if line.is_secret else "")
        parts = [
            line.roll.what or "A new set of attributes",
            how,
            result,
            _CAUSES[line.kind] if line.kind is Kind.REPEAT else "",
        ]
    return [part for part in (*parts, line.note and f"“{line.note}”") if part]


@dataclass(frozen=True)
class Entry(Named):
    action_id: int = 0

    @property
    def value(self) -> str:
        return str(self.action_id)


def entries(lines: Sequence[Line]) -> list[Entry]:
    """One for each action. The tag keeps two that read alike apart."""
    by_action: dict[int, list[Line]] = {}
    for line in lines:
        by_action.setdefault(line.action_id, []).append(line)
    found = []
    for action_id, (*others, first) in by_action.items():
        who = f"{first.name} and {len(others)} more" if others else first.name
        text = clipped(f"{who}: {', '.join(summary(first))}".replace(" ·", ","), 90)
        found.append(Entry(f"{text} #{action_id % 9973}", action_id=action_id))
    return found


def is_label(typed: str | None) -> bool:
    """Clients may send a suggestion's label in place of its id, and a label can hold secrets."""
    return typed is not None and not (typed.isdecimal() and int(typed[:20]) < 2**63)


def find_action(typed: str, lines: Sequence[Line], what: str) -> int:
    return pick(typed, entries(lines), what).action_id if is_label(typed) else int(typed[:20])
