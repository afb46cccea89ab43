"""Finding a replay's id, and exporting it from the viewer."""

import json
import time
from functools import partial

import pytest
import trio

from tests.support.data_folders import Folder, daily, finished
from tests.support.in_memory import open_arcade
from tests.support.recordings import mashed
from ttycade.arcade.playing.watching import watch, watch_stored
from ttycade.export import formats
from ttycade.remote import replays
from ttycade.replay.codec import decode


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current folder, at a local terminal."""
    for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


async def watching(arcade, tmp_path):
    (file := tmp_path / "a.replay").write_bytes(data := mashed("2048", 4))
    return await arcade.enter("alice", partial(watch, path=file)), decode(data).header.id


async def after_the_thread(visitor, text):
    """The mock clock does not wait for one."""
    end = time.monotonic() + 20
    while text not in visitor.text:
        assert time.monotonic() < end, visitor.text
        await trio.sleep(0.05)
        time.sleep(0.01)


@pytest.mark.parametrize(("choice", "opening"), [("A web page", b"<!doc"), ("A GIF of", b"GIF89")])
async def test_e_exports(arcade, autojump_clock, tmp_path, here, choice, opening):
    alice, replay = await watching(arcade, tmp_path)
    await alice.expect(replay)
    await alice.press("e")
    await alice.expect("▸ A web page")
    await alice.choose(choice)
    await after_the_thread(alice, "Exported")
    (file,) = here.iterdir()
    assert file.name.startswith(replay) and file.read_bytes().startswith(opening)


async def test_a_cancelled_export_leaves_nothing(
    arcade, autojump_clock, tmp_path, here, monkeypatch
):
    def endless(_clip, progress):
        while True:
            trio.from_thread.run(trio.sleep, 1)
            progress(0.5)
            yield b"part"

    monkeypatch.setattr(formats, "writer", lambda _suffix: endless)
    alice, _ = await watching(arcade, tmp_path)
    await alice.press("e")
    await alice.choose("A web page")
    await after_the_thread(alice, "Exporting: 50%")
    await alice.press("q")
    await after_the_thread(alice, "Paused")
    assert not list(here.iterdir())


async def test_a_host_shows_the_command_instead(autojump_clock, tmp_path, here):
    async with open_arcade(tmp_path, hosted=True) as arcade:
        alice, replay = await watching(arcade, tmp_path)
        await alice.press("e")
        await alice.expect(f"ssh HOST replay {replay} > ")
    assert not list(here.iterdir())


async def test_an_open_contests_game_is_not_exported(arcade, autojump_clock, here):
    await arcade.store.players.local("alice")
    await finished(recording := await daily(arcade.store, "alice"))
    alice = await arcade.enter("alice", partial(watch_stored, replay=recording.id))
    await alice.press("e")
    await alice.expect("open contest")


def test_replays_lists_only_a_players_own_games_newest_first(home, monkeypatch):
    monkeypatch.setattr(replays, "CHUNK_ROWS", 2)
    folder = Folder(home)
    own = [folder.play("ann"), folder.play("bob", "ann", audience=()), folder.play("ann", end=None)]
    folder.play("bob")
    folder.play(None)

    def printed(account, as_json):
        async def whole(store):
            return "".join([text async for text in replays.report(store, account, as_json)])

        return folder.ask(whole, hosted=True)

    rows = json.loads(printed("ann", True))
    assert [row["id"] for row in rows] == own[::-1] and rows[1]["names"] == ["bob", "ann"]
    assert [line.split()[0] for line in printed("ann", False).splitlines()] == own[::-1]
    assert json.loads(printed(None, True)) == []
    folder.database.close()
