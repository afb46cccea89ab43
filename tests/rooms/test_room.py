"""A room's own rules, with no host or screen."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.errors import UserError
from ttycade.rooms.room import Entrant, Room, Totals, checked_room_name
from ttycade.rooms.room_setup import RoomSetup
from ttycade.rooms.series import Series

TETRIS = RoomSetup("tetris", {"mode": "marathon"})


def room_with(names, **setup):
    """Each letter is a member with an account."""
    room = Room("den", TETRIS._replace(**setup))
    for name in names:
        enter(room, name)
    return room


def enter(room, name):
    room.members.append(ord(name))
    room.sit(Entrant(name, name, ord(name)))


def lineup(room):
    """The seats, then the queue."""
    seats = "".join("." if not each else "*" if each.bot else each.name for each in room.seats)
    return f"{seats} {''.join(each.name for each in room.queue)}".strip()


def all_ready(room):
    for entrant in room.people:
        assert room.set_ready(entrant, room.version)


def play(room, *places):
    all_ready(room)
    assert room.can_start
    room.begin()
    room.end(places)


def test_people_take_the_seats_and_the_rest_queue():
    room = room_with("abcd")
    assert lineup(room) == "ab cd"
    room.leave(ord("a"))
    assert lineup(room) == "cb d"


def test_a_match_takes_two_and_everybody_in_a_seat():
    room = room_with("a", seats=6)
    all_ready(room)
    assert not room.can_start
    enter(room, "b")
    enter(room, "c")
    room.set_ready(room.seats[1], room.version)
    assert not room.can_start
    room.leave(ord("c"))
    assert room.can_start


def test_being_ready_holds_only_for_the_set_up_that_was_shown():
    room = room_with("ab")
    shown = room.version
    all_ready(room)
    room.change(room.setup._replace(options={"mode": "marathon", "level": "15"}))
    assert not room.ready
    assert not room.set_ready(room.seats[0], shown)


def test_a_series_has_a_winner_and_a_draw_scores_for_nobody():
    room = room_with("ab", first_to=2)
    play(room, 1, 2)
    play(room, 1, 1)
    play(room, 2, 1)
    assert room.series.wins == (1, 1)
    play(room, 1, 2)
    assert room.series.wins == (0, 0)
    assert room.standings == {"a": Totals(1, 2, 4), "b": Totals(0, 1, 4)}


def test_a_match_that_does_not_count_changes_nothing():
    room = room_with("abc", first_to=1)
    room.begin()
    room.end(None)
    assert (lineup(room), room.standings) == ("ab c", {})


def test_the_winner_stays_on_when_the_series_is_over():
    room = room_with("abcd", first_to=2)
    play(room, 2, 1)
    assert lineup(room) == "ab cd"
    play(room, 2, 1)
    assert lineup(room) == "cb da"


def test_in_an_endless_series_the_last_places_give_way_after_each_win():
    room = room_with("abcdef", seats=4, first_to=0)
    play(room, 1, 1, 3, 4)
    assert lineup(room) == "abcd ef"
    play(room, 4, 1, 2, 3)
    assert (lineup(room), room.series.wins) == ("ebcf ad", (0, 1, 0, 0))


def test_a_seat_that_is_left_in_a_match_goes_to_the_queue_before_a_losers():
    room = room_with("abcd", seats=3, first_to=1)
    room.begin()
    room.leave(ord("b"))
    assert lineup(room) == "abc d"
    room.end((1, 2, 3))
    assert lineup(room) == "adc"


def test_a_newcomer_does_not_start_a_series_for_two_behind():
    room = room_with("abc")
    play(room, 1, 2)
    room.leave(ord("b"))
    assert (lineup(room), room.series.wins) == ("ac", (0, 0))


def test_bots_fill_free_seats_and_give_way_to_people():
    room = room_with("a", seats=3, bot="easy")
    play(room, 2, 1, 3)
    enter(room, "b")
    assert (lineup(room), room.series.wins) == ("ab*", (0, 0, 0))
    room.leave(ord("a"))
    room.leave(ord("b"))
    assert lineup(room) == "***" and not room.can_start


def test_with_fewer_seats_the_last_go_to_the_front_of_the_queue():
    room = room_with("abcde", seats=4)
    room.change(room.setup._replace(seats=2))
    assert lineup(room) == "ab cde"


def test_a_handicap_goes_by_seat_skips_empty_ones_and_leaves_with_its_player():
    room = room_with("abc", seats=4)
    room.change(room.setup.with_handicap(2, "attack", "50"))
    room.leave(ord("a"))
    assert room.setup.options_for(list(room.taken))["attack"] == "100,50"
    room.set_ready(room.seats[1], room.version)
    room.leave(ord("c"))
    assert not room.setup.handicaps and not room.ready


def test_a_set_up_leads_to_the_game_that_it_was_taken_from():
    spec = catalog.find("2048")
    played = resolve(spec, 0, 3, {"goal": "256,512,256", "size": 5})
    assert resolve(spec, 0, 3, RoomSetup.of(spec, played, 3).options_for(range(3))) == played


def test_an_account_has_one_seat_and_a_keyboard_two():
    room = room_with("a", seats=4)
    with pytest.raises(UserError, match="already plays here"):
        room.sit(Entrant("a", "a", 1))
    room.sit(Entrant("x", member=ord("a")))
    with pytest.raises(UserError, match="no more people can share a keyboard"):
        room.sit(Entrant("y", member=ord("a")))
    room.leave(ord("a"))
    assert lineup(room) == "...."


@pytest.mark.parametrize(
    ("first_to", "wins", "one_sided"),
    [
        (1, (1, 0), False),
        (2, (2, 0), True),
        (3, (2, 0), False),
        (3, (0, 3), True),
        (3, (3, 1), False),
        (5, (5, 1, 0), True),
        (0, (3, 0), True),
    ],
)
def test_a_one_sided_series(first_to, wins, one_sided):
    assert Series(first_to, wins).is_one_sided() is one_sided


@pytest.mark.parametrize("name", ["", " ", "x" * 21, "名" * 11, "a\x1b[2J", "a\u202eb", "\u200d"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(UserError, match="a room's name"):
        checked_room_name(name)


STEPS = st.tuples(
    st.sampled_from(["come or go", "come or go", "match", "seats"]), st.integers(0, 7)
)


@given(st.lists(STEPS, max_size=40), st.sampled_from([None, "easy"]), st.sampled_from([0, 1, 2]))
def test_nobody_is_lost_doubled_or_kept_waiting_by_a_free_seat(steps, bot, first_to):
    room = room_with("", seats=3, bot=bot, first_to=first_to)
    for step, number in steps:
        name = "abcdefgh"[number]
        if step == "come or go":
            room.leave(ord(name)) if ord(name) in room.members else enter(room, name)
        elif step == "match" and room.playing:
            count = len(room.taken)
            room.end([(seat + number) % count + 1 for seat in range(count)])
        elif step == "match" and room.has_enough_players:
            room.begin()
        elif step == "seats" and not room.playing:
            room.change(room.setup._replace(seats=2 + number % 5))
        if not room.playing:
            assert sorted(each.member for each in room.people + room.queue) == sorted(room.members)
            assert not room.queue or len(room.people) == room.setup.seats
            assert not room.series.winners and len(room.series.wins) == len(room.seats)


def test_a_team_wins_a_series_and_keeps_its_seats():
    room = room_with("abcdef", seats=4, first_to=2, options={"mode": "marathon", "team": "1,2,1,2"})
    play(room, 1, 2, 1, 2)
    assert room.series.wins == (1, 0, 1, 0)
    play(room, 1, 2, 1, 2)
    assert lineup(room) == "aecf bd" and room.standings["c"] == Totals(1, 2, 2)


def test_a_team_keeps_its_wins_until_all_of_it_has_left_and_needs_a_rival():
    room = room_with("abcd", seats=4, options={"mode": "marathon", "team": "1,1,2,2"})
    play(room, 1, 1, 2, 2)
    room.leave(ord("a"))
    assert room.setup.options_for(list(room.taken))["team"] == "1,2,2"
    play(room, 1, 2, 2)
    assert room.series.wins == (2, 2, 0, 0)
    room.leave(ord("b"))
    assert room.series.wins == (0, 0, 0, 0) and not room.has_enough_players
