"""Somebody at a terminal, perhaps at the end of a slow link, and the check of their screen."""

import math
from unittest.mock import patch
from weakref import WeakKeyDictionary

import trio
from ttycade.terminal.join_protocol import JoinedClient

from ttycade.replay.codec import decode
from ttycade.runtime.painter import Painter

LAST_DRAWN = WeakKeyDictionary()  # by painter


def noting_frames():
    draw = Painter.draw

    def noted_draw(painter, *arguments):
        LAST_DRAWN[painter] = drawn = draw(painter, *arguments)
        return drawn

    return patch.object(Painter, "draw", noted_draw)


class Person:
    """Comes back after every drop and restart."""

    def __init__(self, name, remote):
        self.name, self.remote = name, remote
        self.visitor = self.link = None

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
        self.visitor, self.link = visitor, link
        session = visitor.session

        def noted_send(kind, *fields):
            if kind == "replay" and fields[0] == 0:
                audit.check_sent_to_client(decode(fields[1]).header, visitor.match)
            JoinedClient.send(session.client, kind, *fields)

        session.client.send = noted_send
        if link:
            visitor.terminal = link.near
            link.near.emulator.is_settling = lambda: trio.current_time() < link.resized_at + 1

    def check_screen(self):
        session, emulator = self.visitor.session, self.visitor.terminal.emulator
        if self.link and (self.link.far.carrying or self.link.client_end.carrying):
            return
        if session.drawn_by_client:
            assert self.link.client.game.has_the_screen, "screen: neither side is drawing"
            session = self.link.client.game.session
        drawn = LAST_DRAWN.get(session.painter)
        if self.scene and drawn and not (self.connection.congested or session.connection.congested):
            canvas, frame = drawn
            # A picture that is not due to change must be up to date, too. Its clocks may wait.
            if frame.out_of_date_at == math.inf:
                canvas, frame = session.painter.draw(session.scene, frame.now)
            emulator.compare(canvas, frame.theme)
