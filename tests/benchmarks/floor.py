"""The least that a trio and blessed program can do: read a key in one task, draw in another."""

import io
import os
import tty

import blessed
import msgpack  # noqa: F401  (its import is part of the start-up floor)
import trio


async def main():
    terminal = blessed.Terminal(stream=io.StringIO(), force_styling=True)
    send, receive = trio.open_memory_channel(64)

    async def read():
        while True:
            await trio.lowlevel.wait_readable(0)
            await send.send(os.read(0, 256))

    tty.setraw(0)
    os.write(1, f"{terminal.clear}Score".encode())
    async with trio.open_nursery() as nursery:
        nursery.start_soon(read)
        async for key in receive:
            os.write(1, (terminal.move_xy(40 + key[-1] % 2, 5) + terminal.red("#")).encode())


if __name__ == "__main__":
    trio.run(main)
