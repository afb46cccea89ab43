"""The fixed limits on what one client may send, and on what is sent to it."""

MAX_KEY_TRIES = 40
MAX_NAME = 200  # characters
MAX_ENVIRONMENT = 16 * 1024  # bytes for each session

PACKET_RATE, PACKET_BURST_SECONDS = 64 * 1024, 4.0  # bytes a second
RECEIVE_WINDOW = 32 * 1024  # all that a flooding client can make asyncssh hold
HELD_INPUT = 4096

OUTPUT_RATE = 100_000  # bytes a second; drawing them is what costs
SMALLEST_FRAME_COST = 800  # so at most 125 frames a second
HELD_OUTPUT = 32 * 1024  # unsent, in asyncssh or in the kernel
