"""A session's recap, as Markdown or for printing. It is made only of lines that the whole channel can read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain, pairwise

from cogs.ui.entries import lead, summary
from cogs.ui.moments import Moment, Weight, blow_moments, consequence_moments, items_moved, plain_moment, roll_moments
from engine.characters import bag
from engine.characters.party import Party
from engine.journal.actions import CHECKS, CREATIONS, REVEALABLE, REVERSALS, Kind
from engine.journal.change_text import describe_change, moved
from engine.journal.events import Amended, Drew, Fought, RestsOn, Struck
from engine.journal.lines import Line, PublicLine
from engine.journal.sessions import Session
from engine.rules.sheets import Unit
from engine.text.wording import count, listed

_LEFT_OUT = (
    *REVERSALS,
    Kind.SESSION,
    Kind.ATTRIBUTES,
    Kind.INITIATIVE,
    Kind.DEFENCE,
    Kind.AWAY,
    Kind.ASK,
    Kind.DECLARE,
    Kind.CALL_OFF,
    Kind.SETUP,
    Kind.HOUSE,
    Kind.GAME,
    Kind.SHUFFLE,
)
_MOVED = Fought(has_moved=True)
_GAINS = (Kind.AWARD, Kind.CRITICAL)
_VOLUME = 140_000  # letters in one PDF: some 500 rolls, which take 75 MB to typeset
_PER_MOMENT = 100  # what a moment costs besides its text, in letters
_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~#$]|(?<=^\d)\.|^[-+]")


@dataclass
class Recap:
    """A session's story, which is built up one action at a time."""

    session: Session
    moments: list[Moment] = field(default_factory=list)
    player_ids: dict[int, None] = field(default_factory=dict)  # of their characters, in order of appearance
    gms: dict[str, None] = field(default_factory=dict)
    _gains: list[tuple[int | None, str]] = field(default_factory=list)  # each with its character's id
    _is_imported: bool = False
    _open_fights: int = 0  # a thread, or a channel whose story is continued here, can have one of its own
    _roll_moments: dict[int, Moment] = field(default_factory=dict)  # by action
    _revealed_ids: set[int] = field(default_factory=set)
    _carried: defaultdict[int | None, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _names: dict[int, str] = field(default_factory=dict)  # by character, NPCs too, its latest name

    def add(self, lines: Sequence[PublicLine]) -> None:
        """Add one action to the story."""
        lines = [line for line in lines if not line.delta or not line.entity or line.is_change_to_a_holder] or lines
        first = lines[0]
        if first.kind is Kind.GIVE:  # an earlier line takes its last player's notes off it
            lines = lines[-1:]
        if first.is_secret or first.undone or first.action_id in self._revealed_ids:
            return
        if first.revealed and not first.delta:  # a thread, or a story that is continued here, may have it too
            self._revealed_ids.add(first.action_id)
        self._is_imported |= first.imported
        if first.by_gm and first.actor_name:
            self.gms[first.actor_name] = None
        self._names |= {line.character_id: line.name for line in lines if line.character_id}
        if first.kind is Kind.INITIATIVE:  # a player who joins a fight has played
            for line in lines:
                self._count(line)
        has_moved_within_story = self._open_fights and any(line.event == _MOVED for line in lines)  # as to a thread
        if first.kind in _LEFT_OUT or has_moved_within_story:
            return
        is_after_fights = self.moments and self.moments[-1].ends_fight and not self._open_fights
        if is_after_fights and not any(isinstance(line.event, Fought) for line in lines):
            self.moments.append(Moment(first.at, "Afterwards", weight=Weight.HEADING))
        for line in lines:
            self._count(line)
        if any(isinstance(line.event, Struck) for line in lines):
            self.moments += blow_moments(lines)
        elif first.kind in (*REVEALABLE, Kind.FOLLOW_UP) and first.roll:
            self._add_rolls(lines)
        elif first.kind in CHECKS and first.delta:  # a blind roll's cost
            self.moments += consequence_moments(lines)
        elif isinstance(first.event, Drew):
            rows = [*(row.text for row in first.event.rows), *(["revealed later"] if first.revealed else [])]
            weight = Weight.KEY if first.revealed else Weight.PLAIN
            self.moments.append(Moment(first.at, lead(first), " · ".join(rows), weight=weight))
        elif first.kind in (Kind.CHECK, Kind.NOTE) or (
            any(line.event for line in lines) and first.kind is not Kind.DAMAGE
        ):
            self.moments += [self._event(line) for line in lines if line.event and not isinstance(line.event, RestsOn)]
        elif first.kind not in (Kind.TURN, Kind.EXCHANGE, Kind.FIGHT, Kind.GIFT):
            self.moments += [plain_moment(line) for line in lines if not line.roll and (line.event or summary(line))]

    def _add_rolls(self, lines: Sequence[Line]) -> None:
        """Add an action's rolls and their consequences. A follow-up joins the roll that it is about."""
        moments = roll_moments(lines)
        follow_up = next((line for line in lines if isinstance(line.event, Amended)), None)
        roll_id = (follow_up and follow_up.about_action) or lines[0].action_id
        if follow_up and roll_id in self._roll_moments:
            roll, latest = self._roll_moments[roll_id], moments[0]
            place = next(place for place in reversed(range(len(self.moments))) if self.moments[place] is roll)
            since = self.moments[place + 1 :]
            if isinstance(follow_up.event, Amended) and follow_up.event.replaces_outcome:
                since = [moment for moment in since if moment.outcome_of != roll_id]
            moments = [replace(roll, rest=f"{roll.rest} → {latest.rest}", dice=[*roll.dice, *latest.dice]), *since]
            del self.moments[place:]
        self._roll_moments[roll_id] = moments[0]
        self.moments += [*moments, *consequence_moments(lines, roll_id)]

    def _count(self, line: Line) -> None:
        """Add a line to the lists of players, loot and gains."""
        takes_part = (line.roll or line.event or line.kind in CREATIONS) and line.kind is not Kind.GIFT
        if line.character_id and not line.is_npc and takes_part:
            self.player_ids[line.character_id] = None
        if line.kind in (Kind.BAG, Kind.GIFT):
            for name, count_moved in items_moved(line).items():
                carried = self._carried[line.character_id]
                carried[bag.name_in(carried, name)] += count_moved
        if gains := _gains(line):
            self._gains.append((line.character_id, " · ".join(filter(None, (", ".join(gains), line.note)))))

    def _event(self, line: Line) -> Moment:
        """Return the recap's moment for a log line that is a note, the start or end of a fight, or another event."""
        if line.kind is Kind.NOTE:
            return Moment(
                line.at, f"{line.name}, revealed later" if line.revealed else line.name, line.note, weight=Weight.NOTE
            )
        if not isinstance(line.event, Fought):
            return plain_moment(line)
        if line.event.rounds is None:
            return self._fight_begun(line)
        self._open_fights = max(0, self._open_fights - 1)
        subject = "One of the fights is over" if self._open_fights and not line.event.has_moved else lead(line)
        result = " · ".join(filter(None, [*summary(line), *self._who_fell(line.event)]))
        return Moment(line.at, subject, result, weight=Weight.KEY, ends_fight=True)

    def _fight_begun(self, line: Line) -> Moment:
        """Count a new fight, and return its heading. Fights that overlap are told together, under one heading."""
        self._open_fights += 1
        if self._open_fights == 1:
            return Moment(line.at, "A fight", weight=Weight.HEADING)
        if self.moments[-1].weight is Weight.HEADING:  # nothing has happened in the other yet
            self.moments.pop()
        return Moment(line.at, f"{count(self._open_fights, 'fight')} at once", weight=Weight.HEADING)

    def _who_fell(self, ending: Fought) -> list[str]:
        """Return phrases for those who went down in a fight, and for any others who were down at its end."""
        fell = self._in_words([name or self._names.get(fallen_id, "") for fallen_id, name in ending.fallen.items()])
        others = [self._names.get(down_id, "") for down_id in ending.down or () if down_id not in ending.fallen]
        still_down = f"{self._in_words(others)} {'is' if len(others) == 1 else 'are'} down"
        return [f"{fell} fell" if fell else "", still_down if others else ""]

    @staticmethod
    def _in_words(names: Sequence[str]) -> str:
        """Return fighters' names as a list. Any that are empty, since this recap has no name for them, are counted."""
        named = list(filter(None, names))
        if unnamed := names.count(""):
            named.append(count(unnamed, "other" if named else "fighter"))
        return listed(named) if named else ""

    @property
    def loot(self) -> list[str]:
        """A line for each holder who has more of something than at the start."""
        gained = {holder_id: +items for holder_id, items in self._carried.items() if +items}
        return [f"{self._name(holder_id)} · {', '.join(bag.in_words(items))}" for holder_id, items in gained.items()]

    @property
    def gains(self) -> list[str]:
        """A line for each award, gain from a critical, and skill that was trained."""
        return [f"{self._name(character_id)} · {words}" for character_id, words in self._gains]

    def _name(self, character_id: int | None) -> str:
        """Return a character's latest name or, for None, the party's."""
        return self._names[character_id] if character_id else Party.name

    @property
    def people(self) -> str:
        """Who played and who ran the session, as a phrase."""
        players = dict.fromkeys(self._names[character_id] for character_id in self.player_ids)
        named = (("With", players), ("run by" if players else "Run by", self.gms))
        return ", ".join(f"{words} {listed(names)}" for words, names in named if names)

    @property
    def dateline(self) -> str:
        """The line under the title that gives the session's date, and says if any of it was imported."""
        start = datetime.fromtimestamp(self.session.started_at, UTC)
        source = " Some or all of it is from a file." if self._is_imported else ""
        return f"{start:%A} {start.day} {start:%B %Y} (UTC). Times count from the start.{source}"

    def clock(self, moment: Moment) -> str:
        """Return how long after the session's start a moment was, as in 1:05."""
        hours, minutes = divmod(max(0, int(moment.at.timestamp()) - self.session.started_at) // 60, 60)
        return f"{hours}:{minutes:02}" if hours < 24 else f"day {hours // 24 + 1}, {hours % 24}:{minutes:02}"

    def markdown(self) -> Iterator[str]:
        """Yield the recap's lines of Markdown, with no two blank lines in a row."""
        return (line for earlier, line in pairwise(chain("-", self._markdown())) if line or earlier)

    def _markdown(self) -> Iterator[str]:
        """Yield the recap's lines of Markdown, before repeated blank lines are removed."""
        for line in (
            f"# {_escape_markdown(self.session.name)}",
            self.dateline,
            _escape_markdown(self.people),
            "## The story",
        ):
            yield from (line, "")
        for moment in self.moments:
            start, subject, rest = (
                f"`{self.clock(moment)}`",
                _escape_markdown(moment.lead),
                _escape_markdown(moment.rest),
            )
            if moment.weight is Weight.HEADING:
                yield from ("", f"### {subject}", "")
            elif moment.weight is Weight.NOTE:
                yield from ("", f"> {start} {rest} ({subject})", "")
            else:
                yield " · ".join(
                    filter(
                        None,
                        (f"- {start} **{subject}**", rest, moment.purpose and f"“{_escape_markdown(moment.purpose)}”"),
                    )
                )
                yield from (f"  - {_escape_markdown(dice)}" for dice in moment.dice)
        for title, lines in (("Loot", self.loot), ("Gains", self.gains)):
            yield from ("", f"## {title}", "", *(f"- {_escape_markdown(item)}" for item in lines)) if lines else ()

    def for_print(self) -> list[dict[str, object]]:
        """Return the data for each PDF. A long recap has several, since typesetting takes memory by the text."""
        volumes, size = defaultdict[int, list[object]](list), 0
        for moment in self.moments:
            size += _PER_MOMENT + sum(map(len, (moment.lead, moment.rest, moment.purpose, *moment.dice)))
            volumes[size // _VOLUME].append(asdict(moment) | {"at": self.clock(moment)})
        lists = [section for section in (("Loot", self.loot), ("Gains", self.gains)) if section[1]]
        return [
            {
                "name": self.session.name + (f", {number} of {len(volumes)}" if len(volumes) > 1 else ""),
                "dateline": self.dateline,
                "people": self.people,
                "moments": moments,
                "lists": lists if number == len(volumes) else [],
            }
            for number, moments in enumerate(volumes.values(), 1)
        ]


def _gains(line: Line) -> list[str]:
    """Return phrases for how a line advanced a character: by an award, a critical or training."""
    if line.delta and line.kind is Kind.DOWNTIME:
        # Downtime also heals, but only what is trained rises with no maximum.
        pairs = [(was, now) for was, now in line.delta.readings if was and now and now.unit is Unit.NONE]
        return [moved(was, now) for was, now in pairs if now.value > was.value and now.most is None]
    return describe_change(line.delta) if line.delta and line.kind in _GAINS else []


def _escape_markdown(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def tally(recap: Recap) -> str:
    """Return how many rolls, attacks and fights a recap has, in words."""
    totals = {
        "roll": sum(bool(moment.dice) for moment in recap.moments),
        "attack": sum(moment.is_blow for moment in recap.moments),
        "fight": sum(moment.ends_fight for moment in recap.moments),
    }
    phrases = [count(total, noun) for noun, total in totals.items() if total]
    return listed(phrases) if phrases else ""
