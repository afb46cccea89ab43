"""The other end of `Workers.compute`. It loads neither trio nor blessed."""

import pickle
import socket
import traceback

from ttycade.engine import catalog, program
from ttycade.errors import BrokenGameError, UserError
from ttycade.runtime import worker_games


def serve(descriptor: int) -> None:
    with socket.socket(fileno=descriptor) as link, link.makefile("rb") as requests:
        while requests.peek(1):
            new_games, job = pickle.load(requests)
            try:
                answer, _ = worker_games.dumps((True, _do(new_games, job)))
            except UserError as error:
                answer = pickle.dumps((False, error))
            except Exception:
                answer = pickle.dumps((False, BrokenGameError(traceback.format_exc())))
            link.sendall(len(answer).to_bytes(8) + answer)


def _do(new_games: dict[int, bytes], job: bytes) -> object:
    for number, data in new_games.items():
        worker_games.unpack(number, data)
    selection, name, function, arguments = pickle.loads(job)
    with catalog.selected(selection), program.named(name):
        return function(*arguments)
