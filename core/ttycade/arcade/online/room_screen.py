"""A room between games: what it plays, who is in each seat, and who waits or watches."""

from collections.abc import Mapping

import trio

from ttycade.arcade.playing.ready import wins_text
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import padded, shortened
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import Hints
from ttycade.match.pause_policy import GRACE_SECONDS
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.lobby import Lobby
from ttycade.rooms.members import Member
from ttycade.rooms.room import Entrant, Totals
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.page import page, wrapped

COMMANDS = {"enter": "go", "space": "go", "s": "setup", "w": "seat", "i": "invite", "m": "more"}
COMMANDS |= {"escape": "leave", "q": "leave"}
READING_SECONDS = 1.0  # a key that comes sooner after a change was meant for what was there before
WIDE = 72


class RoomScreen(Scene[str]):
    """Finishes with one of COMMANDS."""

    def __init__(self, lobby: Lobby, room: HostedRoom, member: Member) -> None:
        super().__init__()
        self._lobby, self.room, self.member = lobby, room, member
        self._shown, self._shown_at = -1, -READING_SECONDS

    @property
    def version_read(self) -> int:
        """The version of the set-up that this person has had time to see, or -1."""
        return self._shown if trio.current_time() - self._shown_at >= READING_SECONDS else -1

    def count_as_read(self) -> None:
        """They made the last change themselves, so they need no time to read it."""
        self._shown, self._shown_at = self.room.version, -READING_SECONDS

    def size(self) -> tuple[int, int]:
        return 46, 17

    def update(self, now: float, size: tuple[int, int]) -> None:
        if self._shown < 0:
            self.count_as_read()
        elif self._shown != self.room.version:
            self._shown, self._shown_at = self.room.version, now

    def press(self, key: Key) -> None:
        if key.edge != "repeat" and (command := key.meaning(COMMANDS)):
            self.finish(command)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        room, theme = self.room, frame.theme
        private = " (by invitation)" if room.by_invitation else ""
        title = f"Room {room.name}{private}: {room.setup.title}"
        body = page(canvas, title, self._hints(canvas.width), theme, clickable=True)
        terms = wrapped([self._terms()], body.width)
        for y, line in enumerate(terms):
            body.text(0, y, line)
        others = self._others()
        spare = body.height - len(terms) - len(room.seats) - len(others) - 2
        y = len(terms) + (spare > 0)
        self._draw_seats(body.region(0, y, body.width, len(room.seats) + 1), theme)
        y += len(room.seats) + 1 + (spare > 2)
        for row, (label, names) in enumerate(others.items(), y):
            body.text(0, row, label, theme.muted)
            body.text(10, row, shortened(names, body.width - 10))
        y = min(body.height - 1 - (spare > 1), y + len(others) + 1)
        status = shortened(self._status(), body.width)
        body.text(body.width // 2, y, status, theme.accent, "centre")
        if room.standings and body.height > y + 4:
            self._draw_standings(body.region(0, y + 2, body.width, body.height - y - 3), theme)

    def _draw_standings(self, canvas: Canvas, theme: Theme) -> None:
        rows: list[tuple[str, ...]] = [("Standings", "Series", "Won", "Played")]
        rows += [(name, *map(str, totals)) for name, totals in self.room.leaders()]
        for y, (name, series, wins, played) in enumerate(rows[: canvas.height]):
            text = f"{padded(name, 19)}{series:>6}{wins:>9}{played:>7}"
            canvas.text(3, y, text, theme.text if y else theme.muted)

    def _terms(self) -> str:
        room = self.room
        text = "your unfinished game" if room.unfinished else room.setup.terms()
        for seat in range(len(room.seats)):
            if handicap := room.setup.handicap_text(seat):
                text += f"; {each.name if (each := room.seats[seat]) else seat + 1}: {handicap}"
        return text[:1].upper() + text[1:]

    def _hints(self, columns: int) -> Hints:
        room, member, wide = self.room, self.member.id, columns >= WIDE
        hints = []
        if room.playing:
            hints.append(("watch", "Enter"))
        elif mine := room.seated(member):
            hints.append(("not ready" if mine[0] in room.ready else "ready", "Enter"))
            hints += [("set-up", "S")] if wide else []
        if wide or not hints:
            hints.append(("only watch" if room.entrants_of(member) else "play", "W"))
        hints += [("invite", "I")] if wide else []
        return (*hints, ("more", "M"), ("leave", "Esc"))

    def _draw_seats(self, canvas: Canvas, theme: Theme) -> None:
        room, wide = self.room, canvas.width >= WIDE - 2
        state_at = 56 if wide else 33

        def draw_figures(y: int, won: str, played: str, rating: str) -> None:
            if wide:
                cells = zip((won, played, rating), (5, 7, 7), strict=True)
                text = "".join(padded(cell, columns, right=True) for cell, columns in cells)
                canvas.text(32, y, text, theme.text if y else theme.muted)

        canvas.text(0, 0, f"{'':3}{'Player':19}Series", theme.muted)
        draw_figures(0, "Won", "Played", "Rating")
        for seat, entrant in enumerate(room.seats):
            y = seat + 1
            canvas.text(0, y, str(y), theme.muted)
            if team := room.setup.team_text(seat):
                canvas.text(21, y, team, theme.muted, "right")
            if entrant is None:
                canvas.text(3, y, "free", theme.muted)
                continue
            own = entrant.member == self.member.id
            name = shortened(entrant.name, 11) if team else entrant.name
            canvas.text(3, y, name, theme.accent if own else theme.text)
            canvas.text(22, y, wins_text(room.series, seat), theme.ink("yellow"))
            totals = room.standings.get(entrant.name, Totals())
            draw_figures(y, str(totals.wins), str(totals.played), self._rating(entrant))
            if entrant.member in room.away:
                canvas.text(state_at, y, "away", theme.ink("yellow"))
            elif room.playing:
                canvas.text(
                    state_at, y, "out" if self._has_forfeited(entrant) else "playing", theme.muted
                )
            elif entrant.bot or entrant in room.ready:
                canvas.text(state_at - 1, y, " ready ", theme.fill("green"))
            else:
                canvas.text(state_at, y, "not ready", theme.muted)

    def _has_forfeited(self, entrant: Entrant) -> bool:
        if not (game := self.room.game) or entrant not in game.entrants:
            return False
        return game.match.seats[game.entrants.index(entrant)].forfeited

    def _rating(self, entrant: Entrant) -> str:
        is_own = entrant.account and not entrant.is_second
        member = self._lobby.members.get(entrant.member or 0) if is_own else None
        return str(member.ratings.get(self.room.setup.game, "")) if member else ""

    def _others(self) -> Mapping[str, str]:
        room, members = self.room, self._lobby.members
        lists = {
            "Queue": [entrant.name for entrant in room.queue],
            "Watching": [members[each].name for each in room.present if not room.entrants_of(each)],
        }
        return {label: ", ".join(names) for label, names in lists.items() if names}

    def _status(self) -> str:
        room = self.room
        if room.playing:
            return "A game is on"
        if any(entrant in room.unready for entrant in room.seated(self.member.id)):
            return "Press Enter when you are ready"
        if away := [entrant.name for entrant in room.people if entrant.member in room.away]:
            return f"{away[0]} is away: M frees the seat after {GRACE_SECONDS:.0f} s"
        invited = [each.to_name for each in self._lobby.invitations if each.room is room]
        names = [entrant.name for entrant in room.unready] or invited
        return f"Waiting for {', '.join(names) or 'more players'}…"
