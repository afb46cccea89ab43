"""Games that an earlier version left unfinished. Their headers lack the options added since."""

import pytest

from tests.support.in_memory import open_arcade
from tests.support.programs import ROOT
from tests.support.recordings import objects_of, packed
from tests.support.remote_play import under_way
from ttycade.match.messages import Forfeit, Stop


@pytest.mark.parametrize(
    "name",
    [
        "tetris/marathon-battle",
        "tetris/dig-race",
        "tetris/dig",
        "tetris/sprint-40-lines",
        "snake/race",
        "snake/solo-hard-walls",
        "2048/standard-race",
    ],
)
async def test_it_is_continued_to_its_results(name, tmp_path, autojump_clock):
    header, *records = objects_of((ROOT / "replays" / f"{name}.replay").read_bytes())
    names = ["alice", "bob"][: header["players"]]
    header |= {"id": "old", "names": names, "accounts": names, "bots": [None] * len(names)}
    (tmp_path / "replays").mkdir()
    (tmp_path / "replays/old.replay").write_bytes(packed(header | {"unranked": None}, *records[:3]))
    async with open_arcade(tmp_path, hosted=True) as arcade:
        await arcade.store.catch_up()
        visitors = [await arcade.enter(name) for name in names]
        for visitor in visitors:
            await visitor.choose("Continue")
        match = await under_way(*visitors)
        assert match.header.id == "old" and match.header.setup == match.simulation.setup
        visitors[0].user.playing.ticker.send(Forfeit(1) if match.remote else Stop())
        await visitors[0].expect("alice wins" if match.remote else "Play again")
