"""Somebody at a terminal, perhaps at the end of a slow link, and the check of their screen."""

import math

import trio

from ttycade.replay.codec import decode
from ttycade.terminal.link import ClientLink


class Person:
    """Comes back after every drop and restart."""

    def __init__(self, name, remote):
        self.name, self.remote = name, remote
        self.visitor = self.link = self._painted = None

    @property
    def present(self):
        return self.visitor is not None and not self.visitor.gone.is_set()

    @property
    def scene(self):
        scene = self.visitor.session.scene
        return scene if self.present and scene and not scene.finished.is_set() else None

    @property
    def connection(self):
        """The terminal as the arcade has it."""
        return self.visitor.session.connection

    def sit(self, visitor, link, audit):
        self.visitor, self.link, self._painted = visitor, link, None
        session = visitor.session
        paint = session.display.paint

        def noted_paint(canvas, theme, **options):
            _, frame = session.draw(session.scene, trio.current_time())
            self._painted = canvas, theme, frame.out_of_date_at < math.inf
            paint(canvas, theme, **options)

        def noted_send(kind, *fields):
            if kind == "replay" and fields[0] == 0:
                audit.check_sent_to_client(decode(fields[1]).header, visitor.match)
            ClientLink.send(session.link, kind, *fields)

        session.display.paint, session.link.send = noted_paint, noted_send
        if link:
            visitor.terminal = link.near
            link.near.emulator.is_settling = lambda: trio.current_time() < link.resized_at + 1

    def check_screen(self):
        session, emulator = self.visitor.session, self.visitor.terminal.emulator
        if self.link and (self.link.far.carrying or self.link.client_end.carrying):
            return
        if session.drawn_by_client:
            game = self.link.client.game
            assert game.has_the_screen, "screen: neither side is drawing"
            canvas, frame = game.session.draw(game.session.scene, trio.current_time())
            if frame.out_of_date_at == math.inf:
                emulator.compare(canvas, game.session.theme)
        elif self.scene and self._painted and not self.connection.congested:
            # A picture that is not due to change must be up to date, too.
            canvas, frame = session.draw(self.scene, trio.current_time())
            still = frame.out_of_date_at == math.inf and not self._painted[2]
            emulator.compare(*((canvas, session.theme) if still else self._painted[:2]))
