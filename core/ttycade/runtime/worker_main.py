"""The other end of `Workers.compute`. It loads neither trio nor blessed."""

import contextlib
import pickle
import socket
import traceback

from ttycade.engine import catalog, program
from ttycade.errors import BrokenGameError, UserError, described
from ttycade.runtime import debugging, worker_games


def serve(descriptor: int) -> None:
    with contextlib.ExitStack() as stack:
        connection = stack.enter_context(socket.socket(fileno=descriptor))
        requests = stack.enter_context(connection.makefile("rb"))
        if debugging.debug_file():
            with contextlib.suppress(UserError):  # the parent reports a file that is not writable
                stack.enter_context(debugging.captured_output())
        connection.sendall(b"\0")  # it has started
        while requests.peek(1):
            new_games, job = pickle.load(requests)
            try:
                answer, _ = worker_games.dumps((True, _do(new_games, job)))
            except Exception as error:
                answer = pickle.dumps((False, _to_send(error)))
            connection.sendall(len(answer).to_bytes(8))
            connection.sendall(answer)


def _to_send(error: Exception) -> Exception:
    """A pickle loses the traceback, so that goes along as a note."""
    if isinstance(error, UserError):
        return error
    broken = BrokenGameError(str(error) if isinstance(error, BrokenGameError) else described(error))
    broken.add_note("".join(traceback.format_exception(error)))
    return broken


def _do(new_games: dict[int, bytes], job: bytes) -> object:
    for number, data in new_games.items():
        worker_games.unpack(number, data)
    selection, name, function, arguments = pickle.loads(job)
    with catalog.selected(selection), program.named(name):
        return function(*arguments)
