"""The card of a check, or of one of a game's actions, with its follow-ups."""

from dataclasses import replace

from cogs.public.publishing import publish
from cogs.ui import roll_lines
from cogs.ui.addresses import CHECK_AGAIN, READ_SECRET
from cogs.ui.cards import Button, PublicCard
from engine.views.models import PublicCheck


def draw(check: PublicCheck) -> PublicCard:
    """Return the public card of a check, with its buttons for follow-ups, details and rolling again."""
    buttons = [*roll_lines.follow_up_buttons(check.follow_ups), *roll_lines.other_buttons(check)]
    if check.has_secret_details and not check.has_details:  # otherwise Details shows them to a GM
        buttons.append(Button("Details (GM)", READ_SECRET(check.id)))
    if check.can_roll_again:
        buttons.append(Button("Roll again", CHECK_AGAIN(check.id)))
    return publish(replace(roll_lines.check_card(check), rows=[buttons] if buttons else ()))
