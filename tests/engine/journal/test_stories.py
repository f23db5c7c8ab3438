"""Adding up each channel's story."""

from engine.journal.stories import Story, is_side_channel, whole_stories

PREP, OLD, NEW = Story(1, 9, 0, (), 5, 6), Story(2, 3, 2, (70,), 10, 20), Story(3, 1, 1, (71,), 30, 30)


def test_a_story_takes_in_those_that_it_continues_and_the_most_played_comes_first():
    assert whole_stories([PREP, OLD, NEW], {3: (2,)}) == [Story(3, 4, 3, (70, 71), 10, 30), PREP]


def test_of_two_channels_that_continue_each_other_the_later_has_the_story():
    assert [story.channel_id for story in whole_stories([OLD, NEW], {3: (2,), 2: (3,)})] == [2]


def test_a_side_channel_is_one_where_players_played_less():
    plays = {story.channel_id: story.entries_by_players for story in (PREP, OLD, NEW)}
    assert [is_side_channel(plays, channel_id) for channel_id in (1, 2, 3, 4)] == [True, False, True, True]


def test_a_channel_where_no_player_has_played_is_a_side_channel():
    assert is_side_channel({1: 0}, 1)
    assert is_side_channel({}, 1)
