"""The other end of `Workers.compute`. It loads neither trio nor blessed."""

import pickle
import socket
import sys
import traceback

from ttycade.errors import BrokenGameError, UserError


def serve(descriptor: int) -> None:
    with socket.socket(fileno=descriptor) as link, link.makefile("rb") as requests:
        while requests.peek(1):
            function, arguments = pickle.load(requests)
            try:
                answer = pickle.dumps((True, function(*arguments)))
            except UserError as error:
                answer = pickle.dumps((False, error))
            except Exception:
                answer = pickle.dumps((False, BrokenGameError(traceback.format_exc())))
            link.sendall(len(answer).to_bytes(8) + answer)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
