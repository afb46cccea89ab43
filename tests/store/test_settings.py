import trio

from ttycade.config import reading

KEYS = ("games", "tetris", "keys", "solo", "hold")
FILE = "effects = false\n[players.ann]\ntheme = 'light'\nghost = false\n"


async def test_a_host_keeps_changes_in_its_database_on_top_of_the_file(folder):
    folder.paths.config.write_text(FILE)
    async with folder.store(hosted=True) as host:
        await host.settings.save("ann", {("theme",): "dark", KEYS: ("v", "b")})
    async with folder.store(hosted=True) as host:
        assert (await host.settings.load("ann")).values == {
            ("effects",): "off",
            ("theme",): "dark",
            ("ghost",): "off",
            KEYS: ("v", "b"),
        }
        assert (await host.settings.load("bob")).values == {("effects",): "off"}
    assert folder.paths.config.read_text() == FILE


async def test_a_login_on_a_host_parses_nothing(host, folder, monkeypatch):
    folder.paths.config.write_text(FILE)
    with monkeypatch.context() as patch:
        patch.delattr(reading, "load")
        assert (await host.settings.load("ann")).values == {}
    await host.settings.reload()
    assert (await host.settings.load("ann")).get("theme") == "light"


async def test_locally_changes_go_to_the_file_even_when_cancelled(store, folder):
    with trio.CancelScope() as scope:
        scope.cancel()
        await store.settings.save("ann", {("theme",): "dark"})
    assert reading.load(folder.paths.config).players == {"ann": {("theme",): "dark"}}
    assert (await store.settings.load("ann")).get("theme") == "dark"


async def test_limits_follow_the_file_but_for_those_given_and_a_bad_file_changes_none(folder):
    async with folder.store(hosted=True, limits={"max_sessions": 3}) as host:
        for text in ("[host]\nmax_sessions = 9\nmax_channels = 2", "[host"):
            folder.paths.config.write_text(text)
            await host.settings.reload()
            limits = [host.limits[name] for name in ("max_sessions", "max_channels", "max_rows")]
            assert limits == [3, 2, 150]
