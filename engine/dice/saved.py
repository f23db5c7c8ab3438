"""Saved rolls inside a request, as in 2*Maul, 3 Maul or Longsword+2 adv."""

import re
from collections.abc import Sequence

from engine import limits
from engine.dice.notation import DIE_LETTER, LETTER, contains_dice, looks_like_dice, normalise
from engine.dice.reader import MAX_CHOICES, Numbers
from engine.dice.requests import Request, RequestReader
from engine.dice.tree import Node, Operation, is_comparison
from engine.errors import Refusal, Unclear
from engine.text.names import Named, key, matches, search
from engine.text.parsing import one_line
from engine.text.wording import quoted

_MAX_EXPANDED_LENGTH = limits.SAVED_ROLL_LENGTH + 200
_END_OF_WORD = re.compile(r"[^\s-](?!\w)")
_REPEATS_BEFORE_NAME = re.compile(
    rf"(\d+)(?: ?x |x| (?!x(?!{LETTER})))(?={LETTER})(?!x?{DIE_LETTER}(?:[\d%(]|f\b)|x?{DIE_LETTER}\b)"
)
_END_OF_ROLL = re.compile(r" ?(?:[;#]|$)| !")
_OPERATORS = tuple("+-*/<>=≤≥≠")


class UnclearSavedRoll(Unclear):
    """A question about which saved roll a word means."""


class SavedRollReader(RequestReader):
    """Parses a request in which the name of a saved roll stands for its dice.

    Each name is replaced in the text as the parser reaches it, so the rest is read as if the dice had been typed.
    """

    def __init__(self, typed: str, numbers: Numbers | None, saved: Sequence[Named]) -> None:
        """Start parsing. Each saved roll has its notation as its `about`."""
        super().__init__(typed, numbers)
        self._saved = {key(roll.name): roll for roll in reversed(saved)}
        self._roll_start = 0
        self._uses_saved_roll = False

    def marked_label(self) -> str:
        """Parse a final label, which follows the names of any saved rolls with a comma."""
        label = super().marked_label()
        if not self._uses_saved_roll:
            return label
        self.labels.append(label.strip())
        return ""

    def repeats(self) -> int:
        """Parse how many times the next roll is made, as in 3 Maul. A name such as 2 Hander is no repeat."""
        if self._saved_roll_here(starts_roll=True):
            return 1
        match = self.take(_REPEATS_BEFORE_NAME)
        return int(match[1]) if match else super().repeats()

    def rolls(self) -> tuple[Node, ...]:
        """Parse the next roll. A saved roll on its own may stand for several."""
        self._roll_start = self.position
        if found := self._saved_roll_here(starts_roll=True):
            roll, end = found
            if _END_OF_ROLL.match(self.text, end):
                self.position = end
                self.take(" (?=;)")
                return self._open(roll).expressions
            self._expand(roll, end)
        return super().rolls()

    def atom(self) -> Node:
        """Parse an atom, first replacing the name of a saved roll with its dice."""
        if self.position >= self.stored_until and (found := self._saved_roll_here(starts_roll=False)):
            roll, end = found
            sheet_end = self.end_of_sheet_name() or 0
            # A saved roll is often named after a skill. The name is the skill's if there are dice without it.
            if end > sheet_end or (end == sheet_end and not contains_dice(self.text)):
                self._expand(roll, end)
                return self.signed()
        return super().atom()

    def _saved_roll_here(self, starts_roll: bool) -> tuple[Named, int] | None:
        """Return the saved roll with the longest name that starts here, and the end of that name."""
        if not starts_roll and not self.peek(r"[^\d(.{]"):
            return None
        is_dice = looks_like_dice(self.rest)
        ends = [match.end() for match in _END_OF_WORD.finditer(self.text, self.position)]
        for end in reversed(ends[-1:] if is_dice else ends):
            is_call = not starts_roll and self.text.startswith("(", end)
            roll = self._saved.get(key(self.typed[self.position : end]))
            # Keys ignore hyphens, but -Maul is not Maul.
            if roll and not is_call and (not self.peek("-") or normalise(roll.name).startswith("-")):
                return roll, end
        return None

    def _open(self, roll: Named) -> Request:
        """Parse a saved roll, and add its name and its label to this request's labels."""
        request = RequestReader(one_line(roll.about), self.numbers, is_stored=True).request()
        self._uses_saved_roll = True
        self.labels += [label for label in (roll.name, request.label) if label not in self.labels]
        return request

    def _expand(self, roll: Named, end: int) -> None:
        """Replace the name that runs from here to `end` with its dice, in brackets if they need them."""
        expression, *others = self._open(roll).expressions
        before = self.text[self._roll_start : self.position].strip()
        after = self.text[end:].strip()
        if others or (is_comparison(expression) and (before or after.startswith((*_OPERATORS, "x")))):
            rest = one_line(f"{self.typed[self._roll_start : self.position]} {self.typed[end:]}")
            raise Refusal(
                f"I can't tell where {quoted(rest)} goes in {roll.name}, which is {roll.about}. Type it in full."
            )
        is_factor = before.rstrip(" +").endswith(tuple("*/x-")) or after.startswith(tuple("*/x"))
        notation = f"({expression})" if is_factor and isinstance(expression, Operation) else str(expression)
        gap = " " if after and not self.text.startswith((" ", ")", ","), end) else ""
        self.typed = f"{self.typed[: self.position]}{notation}{gap}{self.typed[end:]}"
        self.text = normalise(self.typed)
        self.stored_until = self.position + len(notation)
        if len(self.typed) > _MAX_EXPANDED_LENGTH:
            raise Refusal(f"With its saved rolls written out, a roll can have {_MAX_EXPANDED_LENGTH:,} characters.")

    def name(self) -> Node:
        """Parse the start of a name from the sheet, or ask which saved roll a word means."""
        choices = self._choices_of_saved_roll()
        if not choices:
            return super().name()
        word = re.split(r"\W", self.rest)[0]
        # With no dice anywhere, a number from the sheet would not make a roll.
        if contains_dice(self.text):
            try:
                return super().name()
            except Unclear as unclear:
                raise Unclear(f"What does {quoted(word)} mean here?", {**choices, **unclear.choices}) from None
            except Refusal:
                pass
        raise UnclearSavedRoll(f"Which saved roll is {quoted(word)}?", choices)

    def _choices_of_saved_roll(self) -> dict[str, str]:
        """Return the text to read instead for each saved roll whose name is close to the words here."""
        run = self.peek(rf"{LETTER}\w*(?: \w+)*")
        if not run or self.position < self.stored_until:
            return {}
        words = self.typed[run.start() : run.end()].split()
        saved = list(reversed(self._saved.values()))
        choices = {}
        for roll in (matches(words[0], saved) or search(words[0], saved))[:MAX_CHOICES]:
            # Replace only the words that are part of its name, so that nothing else is lost.
            name_words = [Named(word) for word in roll.name.split()]
            used = 1
            while used < min(len(words), len(name_words)) and search(words[used], name_words[1:]):
                used += 1
            end = self.position + len(" ".join(words[:used]))
            choices[roll.name] = self.typed[: self.position] + roll.name + self.typed[end:]
        return choices
