import math
import re
from unittest.mock import patch

import pytest
import trio

from tests.simulator.run import scene_event
from tests.simulator.seed import SeedFailedError, simulate
from tests.simulator.wire import CHEATS
from ttycade import files, ranking
from ttycade.arcade.menus.key_test import KeyTest
from ttycade.join.on_client import mirror
from ttycade.join.on_client.connection import HostConnection
from ttycade.join.on_host import disclosure, relay
from ttycade.match import match
from ttycade.match.match import Match
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import EVERYBODY
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.lobby import Lobby
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.store import leases, players, results
from ttycade.store.access import Seating
from ttycade.store.games import Games
from ttycade.store.index import judging, rows
from ttycade.store.index.indexer import Indexer
from ttycade.terminal.encoder import Encoder
from ttycade.widgets.menu import Menu

# Tried first, only to save time: they reach the rarest screens and checks.
FAR_REACHING = (327, 101, 135, 152, 25, 100, 164, 0, 14, 17, 19, 29, 51, 85, 106)
CHEATING = (*CHEATS, "download refused", "knocks at a private room", "resumes by a replay's id")
JUDGED = (
    *("bytes searched for seeds", "draws", "replays viewed"),
    *("listed times", "listed times of cheats", "stretches run by a client"),
    *("joined games continued", "listed after an interruption", "daily games whose clock ran on"),
    *("seats", "returns to a game", "returns between games", "returns of guests"),
    *("series across a drop", "places shown", "wins that must be listed", "wins on a full disk"),
    *("rated matches", "wins of matches on a full disk", "counted games whose replay has gone"),
    *("ratings read again", "rebuilds"),
    *("private games kept from an outsider", "private chat kept from an outsider"),
)


@pytest.mark.parametrize("seed", range(23, 43))
def test_a_seed_passes(seed):
    assert simulate(seed).tally["arrival"]


@pytest.mark.parametrize("seed", range(20, 23))
def test_a_seed_repeats_exactly(seed):
    assert simulate(seed) == simulate(seed)


def kinds_of(scene):
    """Those that are shown, and are not only a base for others."""
    kinds = [kind for kind in scene.__subclasses__() if kind.__module__.startswith("ttycade.")]
    return [each for kind in kinds for each in kinds_of(kind)] or [scene]


def everything_to_reach():
    on_host = (kind for kind in kinds_of(Scene) if "on_client" not in kind.__module__)
    wanted = {scene_event(kind) for kind in on_host if kind is not KeyTest}
    wanted |= {"replays verified", "screens compared", "daily games", "finished tetris two"}
    wanted |= {"over a slow link", "games of more than two", "clicks", "ended on a full disk"}
    return wanted | {f"cheat: {each}" for each in CHEATING} | {f"judged: {each}" for each in JUDGED}


def test_the_seeds_reach_every_screen_every_cheat_and_every_check():
    """Otherwise a change to the arcade could leave the simulator testing less, unnoticed."""
    wanted = everything_to_reach()
    for seed in (*FAR_REACHING, *range(500)):
        if not (wanted := wanted - set(simulate(seed).tally)):
            break
    assert not wanted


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


def list_no_score(sql, summary, store=judging.store):
    store(sql, summary._replace(result=summary.result._replace(values={})))


def judge_afresh(sql, summary):
    rows.put(sql, summary.replay, summary.result)


def blank_the_ratings(sql, summary, store=judging.store):
    store(sql, summary)
    if summary.result.match and summary.result.match.seats[0].place:
        sql.execute("DELETE FROM ratings")


# What to replace, what the simulator must say, and a seed to try first, only to save time.
PLANTED = {
    "a crash": ((Menu, "press", crash), "ZeroDivisionError", 1),
    "a logged crash": ((players.Players, "note", crash), "crash: only logged", 0),
    "a hang": ((Indexer, "wait_for_games_of", never), "hang: no scene came", 0),
    "a lost glyph": ((Encoder, "encode", lose_the_marker), "screen: row", 0),
    "lost colours": ((Encoder, "encode", drop_the_colours), "screen: row", 0),
    "no redraw": ((Session, "_deliver", press_without_redrawing), "screen: row", 0),
    "no resize": ((HostConnection, "resized", nothing), "screen: ", 48),
    "an unrecorded key": ((Recorder, "apply", play_unrecorded), "replay: ", 0),
    "a player gets the seed": ((relay, "without_secrets", send_the_whole_replay), "seed_sent", 3),
    "a watcher gets it": (
        (relay.Stretch, "_send_replay", send_watchers_the_seed),
        "seed_sent",
        178,
    ),
    "a cut-short match is open": ((Games, "is_secret", hide_no_match), "seed_sent", 759),
    "an open game is shown": ((ranking, "is_secret", nothing), "future_shown", 964),
    "many draws": ((disclosure, "DRAWS_AHEAD", 20), "draws_sent", 3),
    "every pause rewinds": ((match, "MOST_BEHIND_MS", 5000), "time_listed", 99),
    "a quiet host": ((relay.Stretch, "_report_seconds", lambda _: 0.7), "host_silent", 3),
    "a client plays on": ((mirror, "SILENCE_MS", 2500), "client_ran_on", 63),
    "a stall undoes moves": ((Match, "_act", ignore_keys_after_a_stall), "moves_undone", 63),
    "free drops": ((Match, "_count_interruption", count_only_pauses_by_choice), "uncounted", 31),
    "a daily pauses for ever": ((Match, "interruptions_left", math.inf), "stood still", 106),
    "one pause unranks": ((Match, "interruptions_left", -1), "rank_lost", 234),
    "one plays both seats": ((Seating, "why_not_continued", nothing), "seat_taken", 462),
    "a guest's seat is taken": ((Lobby, "kept_place", give_a_guest_any_seat), "seat_taken", 201),
    "no seat is kept": ((Lobby, "keep_place", Lobby.leave_room), "seat_lost", 20),
    "a drop resets the series": ((Lobby, "keep_place", forget_the_series), "series_lost", 28),
    "no score is listed": ((judging, "store", list_no_score), "rank_lost", 0),
    "a full disk loses a win": (
        (files.Appender, "write", forget_refused_records),
        "win_lost",
        51,
    ),
    "lost moves are replayed": ((leases.ReplayLease, "note_refusal", nothing), "moves_undone", 45),
    "deleting takes back": ((results.Result, "counted", False), "taken_back", 57),
    "a newer default takes back": ((judging, "store", judge_afresh), "score_lost", 21),
    "ratings are blanked": ((judging, "store", blank_the_ratings), "the rating of", 44),
    "a forfeit in the countdown": ((ranking, "NOT_BEGUN", None), "rated_unplayed", 148),
    "a room comes back open": ((Lobby, "keep_place", open_a_deserted_room), "room_opened", 20),
    "a private game is watched": ((Lobby, "may_see", lambda *_: True), "saw into", 11),
    "a private replay is sent": ((HostedRoom, "audience", EVERYBODY), "got the replay", 11),
}


def first_seed_that_says(complaint, seeds):
    for seed in seeds:
        try:
            simulate(seed)
        except SeedFailedError as failure:
            assert f"python -m tests.simulator {seed} 1" in str(failure)
            if re.search(complaint, str(failure)):
                return seed
    return None


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_bug_is_found(monkeypatch, name):
    bug, complaint, seed = PLANTED[name]
    monkeypatch.setattr(*bug)
    assert first_seed_that_says(complaint, (seed, *range(1000))) is not None


def test_a_loop_that_never_waits_is_found(monkeypatch):
    monkeypatch.setattr(Session, "show", spin)
    with pytest.raises(SeedFailedError, match="hang: still running"):
        simulate(0, real_seconds=0.5)
