import math
from functools import cache
from unittest.mock import patch

import pytest
import trio

from tests.simulator.dash import DASH
from tests.simulator.reach import CHEATS_AND_CHECKS
from tests.simulator.scenarios import SCENARIOS
from tests.simulator.seed import RunFailedError, perform, simulate
from ttycade import contests, files, ranking
from ttycade.join.on_client import mirror
from ttycade.join.on_client.connection import HostConnection
from ttycade.join.on_host import disclosure, relay
from ttycade.match import match
from ttycade.match.match import Match
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import EVERYBODY
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.lobby import Lobby
from ttycade.runtime.session import Session
from ttycade.store import leases, news, players, results, settling
from ttycade.store.access import Seating
from ttycade.store.contests import Contests
from ttycade.store.games import Games
from ttycade.store.index import rows, storing
from ttycade.store.index.indexer import Indexer
from ttycade.store.recording import Recording
from ttycade.terminal.encoder import Encoder
from ttycade.widgets.menu import Menu


@pytest.mark.parametrize("seed", range(12))
def test_a_seed_passes(seed):
    assert simulate(seed).tally["arrival"]


@pytest.mark.parametrize("seed", range(20, 23))
def test_a_seed_repeats_exactly(seed):
    assert simulate(seed) == simulate(seed)


@cache
def tally_of(scenario):
    return perform(scenario).tally


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_passes(scenario):
    assert tally_of(scenario)["arrival"]


def test_the_scenarios_reach_every_cheat_and_every_check():
    assert not CHEATS_AND_CHECKS.difference(*map(tally_of, SCENARIOS))


def crash(*_):
    raise ZeroDivisionError


def spin(*_):
    while True:
        pass


def nothing(*_):
    return None


async def never(*_):
    await trio.sleep_forever()


def lose_the_marker(encoder, *arguments, encode=Encoder.encode, **options):
    return encode(encoder, *arguments, **options).replace("▸".encode(), b" ")


def play_unrecorded(recorder, *arguments):
    recorder.simulation.apply(*arguments)
    recorder.advance(0)


def drop_the_colours(encoder, canvas, colours, ascii, encode=Encoder.encode, **options):
    return encode(encoder, canvas, 0, ascii, **options)


def press_without_redrawing(session, *arguments, deliver=Session._deliver):
    with patch.object(session.painter, "redraw"):
        deliver(session, *arguments)


def send_the_whole_replay(replay, header):
    return replay


def send_watchers_the_seed(stretch, send_replay=relay.Stretch._send_replay):
    if not stretch._seats:
        stretch._client.send(relay.messages.Notice(str(stretch._match.header.setup.seed)))
    return send_replay(stretch)


async def hide_no_match(games, replay, is_secret=Games.is_secret):
    seating = await games._seating(replay)
    return not (seating and seating.players > 1) and await is_secret(games, replay)


def count_only_pauses_by_choice(game, count=Match._count_interruption):
    if any(seat.paused == "choice" for seat in game.seats):
        count(game)


def ignore_keys_after_a_stall(game, act, now, take=Match._act):
    if game.state is not match.State.PAUSING:
        take(game, act, now)


def give_a_guest_any_seat(lobby, member, ticket):
    return next(iter(lobby._absences_of(member)), None) if ticket or member.account else None


def forget_the_series(lobby, member, keep_place=Lobby.keep_place):
    if (room := lobby.room_of(member)) and not room.playing:
        room.series = room.series._replace(wins=(0,) * len(room.seats))
    keep_place(lobby, member)


def open_a_deserted_room(lobby, member, keep_place=Lobby.keep_place):
    room = lobby.room_of(member)
    keep_place(lobby, member)
    if room and not room.present:
        room.by_invitation = False


def forget_refused_records(appender, data, write=files.Appender.write):
    if not data:  # no record has come since
        appender._backlog.clear()
    write(appender, data)


def list_no_score(sql, summary, store=storing.store):
    store(sql, summary._replace(result=summary.result._replace(values={})))


def judge_afresh(sql, summary):
    rows.put(sql, summary.replay, summary.result)


def blank_the_ratings(sql, summary, store=storing.store):
    store(sql, summary)
    if summary.result.match and summary.result.match.seats[0].place:
        sql.execute("DELETE FROM ratings")


async def let_anybody(*_):
    pass


def tell_everybody(sql, *about, post=news.post, **how):
    post(sql, *about, **{name: value for name, value in how.items() if name != "audience"})


def post_every_match(sql, summary, store=storing.store):
    store(sql, summary._replace(public=True))


async def attempt_afresh(store, contest, header, also=None):
    header = await store._seeded(header._replace(contest=contest.id), contest.id)
    return await store._games.start(DASH, header)


# What to replace, what the simulator must say, and the scenario that meets it.
PLANTED = {
    "a crash": ((Menu, "press", crash), "ZeroDivisionError", "menus"),
    "a logged crash": ((players.Players, "note", crash), "crash: only logged", "menus"),
    "a hang": ((Indexer, "wait_for_games_of", never), "hang: ", "menus"),
    "a lost glyph": ((Encoder, "encode", lose_the_marker), "screen: row", "menus"),
    "lost colours": ((Encoder, "encode", drop_the_colours), "screen: row", "menus"),
    "no redraw": ((Session, "_deliver", press_without_redrawing), "screen: row", "menus"),
    "no resize": ((HostConnection, "resized", nothing), "screen: ", "resize"),
    "an unrecorded key": ((Recorder, "apply", play_unrecorded), "replay: ", "sprint"),
    "a player gets the seed": (
        (relay, "without_secrets", send_the_whole_replay),
        "seed_sent",
        "sprint",
    ),
    "a watcher gets it": (
        (relay.Stretch, "_send_replay", send_watchers_the_seed),
        "seed_sent",
        "watched duel",
    ),
    "a cut-short match is open": (
        (Games, "is_secret", hide_no_match),
        "seed_sent",
        "cut short duel",
    ),
    "an open game is shown": ((ranking, "is_secret", nothing), "future_shown", "peek"),
    "many draws": ((disclosure, "DRAWS_AHEAD", 20), "draws_sent", "sprint"),
    "every pause rewinds": (
        (match, "MOST_BEHIND_MS", 5000),
        "time_listed",
        "dates everything at zero",
    ),
    "a quiet host": ((relay.Stretch, "_report_seconds", lambda _: 0.7), "host_silent", "sprint"),
    "a client plays on": ((mirror, "SILENCE_MS", 2500), "client_ran_on", "silence"),
    "a stall undoes moves": ((Match, "_act", ignore_keys_after_a_stall), "moves_undone", "silence"),
    "free drops": (
        (Match, "_count_interruption", count_only_pauses_by_choice),
        "uncounted",
        "four drops",
    ),
    "a daily pauses for ever": (
        (Match, "interruptions_left", math.inf),
        "stood still",
        "paused daily",
    ),
    "one pause unranks": ((Match, "interruptions_left", -1), "rank_lost", "sprint"),
    "one plays both seats": (
        (Seating, "why_not_continued", nothing),
        "seat_taken",
        "cut short duel",
    ),
    "a guest's seat is taken": (
        (Lobby, "kept_place", give_a_guest_any_seat),
        "seat_taken",
        "seat theft",
    ),
    "no seat is kept": ((Lobby, "keep_place", Lobby.leave_room), "seat_lost", "private series"),
    "a drop resets the series": (
        (Lobby, "keep_place", forget_the_series),
        "series_lost",
        "private series",
    ),
    "no score is listed": ((storing, "store", list_no_score), "rank_lost", "sprint"),
    "a full disk loses a win": (
        (files.Appender, "write", forget_refused_records),
        "win_lost",
        "duel on a full disk",
    ),
    "lost moves are replayed": (
        (leases.ReplayLease, "note_refusal", nothing),
        "moves_undone",
        "restart on a full disk",
    ),
    "deleting takes back": ((results.Result, "counted", False), "taken_back", "deletion"),
    "a newer default takes back": ((storing, "store", judge_afresh), "score_lost", "sprint"),
    "ratings are blanked": ((storing, "store", blank_the_ratings), "the rating of", "watched duel"),
    "a forfeit in the countdown": ((ranking, "NOT_BEGUN", None), "rated_unplayed", "early forfeit"),
    "a room comes back open": (
        (Lobby, "keep_place", open_a_deserted_room),
        "room_opened",
        "private series",
    ),
    "a private game is watched": ((Lobby, "may_see", lambda *_: True), "saw into", "private duel"),
    "a private replay is sent": (
        (HostedRoom, "audience", EVERYBODY),
        "got the replay",
        "private duel",
    ),
    "a private match is news": (
        (storing, "store", post_every_match),
        "private_news",
        "private duel",
    ),
    "a challenge is news": ((news, "post", tell_everybody), "challenge_told", "challenge"),
    "its values are told": (
        (contests, "shows_values", lambda *_, **__: True),
        "values_told",
        "challenge",
    ),
    "it is not rated": ((settling, "_rate", nothing), "challenge_unrated", "challenge"),
    "an entry is sent": ((Games, "require_closed", let_anybody), "contest_given_away", "daily"),
    "an entry is shown": ((Games, "require_attempt_over", let_anybody), "shown_early", "daily"),
    "a second attempt": ((Contests, "attempt", attempt_afresh), "second_attempt", "daily"),
    "nothing closes": ((Contests, "settle", let_anybody), "entry_lost", "cup"),
    "play goes on": (
        (Recording, "seconds_to_close", lambda _: math.inf),
        "played_after_close",
        "cup",
    ),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_bug_is_found(monkeypatch, name):
    bug, complaint, scenario = PLANTED[name]
    monkeypatch.setattr(*bug)
    with pytest.raises(RunFailedError, match=complaint):
        perform(scenario)


def test_a_loop_that_never_waits_is_found(monkeypatch):
    monkeypatch.setattr(Session, "show", spin)
    with pytest.raises(RunFailedError, match=r"(?s)hang: still running.*simulator 0 1 "):
        simulate(0, real_seconds=0.5)
