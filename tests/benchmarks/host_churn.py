"""What the host keeps of clients that have come and gone."""

import asyncio
import tempfile

from tests.benchmarks.host_load import UNLIMITED, pinned

AT_ONCE = 4
WARM_UP, FILLING = 500, 18_000  # to load everything, and then to fill the bounded caches
VISITS = (("", b"\x1b["), ("play tetris", b"Score"), ("play 2048", b"Score"), ("scores", b"cores"))


async def _visit(host, number):
    """Players and guests; some say goodbye, and some just vanish."""
    command, sign = VISITS[number % len(VISITS)]
    name = f"p{number % 7}" if number % 3 else "guest"
    async with host.connect(name) as link:
        process = await link.create_process(command or None, term_type="xterm", term_size=(80, 24))
        await process.stdout.readuntil(sign)
        if number % 5 < 2:
            link.abort()


async def churn(host, connects):
    """Returns the host's descriptors and memory, once it is quiet again."""
    numbers = iter(range(connects))

    async def client():
        for number in numbers:
            await _visit(host, number)

    async with asyncio.timeout(60 + connects / 5):
        await asyncio.gather(*(client() for _ in range(AT_ONCE)))
        while any((host.home / "pending").iterdir()):
            await asyncio.sleep(0.1)
    await asyncio.sleep(1)
    return host.descriptors(), host.memory_kb()


def measure(connects: int = 2000) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder, pinned(folder, *UNLIMITED) as host:
        counts = WARM_UP, connects, FILLING, connects
        marks = [asyncio.run(churn(host, count)) for count in counts]
        assert "crash" not in host.log, host.log
    return {
        f"{connects:,} connects, {when}": f"descriptors {before[0]} to {after[0]}, memory {before[1]:,} KB to {after[1]:,} KB"
        for when, (before, after) in {
            "on a new host": marks[:2],
            "with full caches": marks[2:],
        }.items()
    }
