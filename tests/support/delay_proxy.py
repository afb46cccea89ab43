"""A TCP proxy on loopback that adds a round trip with jitter. It runs as a process of its own."""

import asyncio
import contextlib
import random
import signal
import subprocess
import sys

LOOPBACK = "127.0.0.1"


def one_way_seconds(chance, round_trip_ms, jitter):
    """The mean is half the round trip, with a long tail."""
    return round_trip_ms / 2000 * (1 - jitter + jitter * chance.expovariate(1))


class DelayProxy:
    def __init__(self, target_port, round_trip_ms, jitter=0.15):
        argv = [sys.executable, "-P", __file__, *map(str, (target_port, round_trip_ms, jitter))]
        self._process = subprocess.Popen(argv, stdout=subprocess.PIPE)
        self.port = int(self._process.stdout.readline())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._process:
            self._process.kill()

    def drop(self):
        """The connections that are open fall silent, and are not closed. New ones work."""
        self._process.send_signal(signal.SIGUSR1)


async def _serve(target_port, round_trip_ms, jitter):
    loop, chance, drops, kept = asyncio.get_running_loop(), random.Random(), [], []
    loop.add_signal_handler(signal.SIGUSR1, drops.append, None)

    async def carry(reader, writer):
        held, drops_before = asyncio.Queue(), len(drops)

        async def take():
            with contextlib.suppress(OSError):
                while data := await reader.read(1 << 16):
                    due = loop.time() + one_way_seconds(chance, round_trip_ms, jitter)
                    held.put_nowait((due, data))
            held.put_nowait((0, b""))

        kept.extend((asyncio.create_task(take()), writer))
        while (item := await held.get())[1] and len(drops) == drops_before:
            await asyncio.sleep(item[0] - loop.time())
            writer.write(item[1])
        if len(drops) == drops_before:
            writer.close()

    async def connected(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, target_port)
        await asyncio.gather(carry(near_reader, far_writer), carry(far_reader, near_writer))

    server = await asyncio.start_server(connected, LOOPBACK, 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1]), *map(float, sys.argv[2:])))
