"""The home screen's news: what waits for a player, what has happened, and who is here."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

import trio

from ttycade.arcade.contests import dailies, lists, standings
from ttycade.arcade.menus import scores
from ttycade.arcade.online import invitations, lobby, notice_board
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.online.room import stay_in_room
from ttycade.arcade.playing.starts import Start
from ttycade.arcade.playing.watching import watch_stored
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import listed, relative_time
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.invitations import Invitation
from ttycade.runtime.scene import Frame, Scene
from ttycade.store import clock
from ttycade.store.contest_tables import Waiting
from ttycade.store.news import Event, Target, with_name
from ttycade.terminal.keys import Key, Mouse
from ttycade.widgets.choices import WHEEL_STEPS, Pick, move_of
from ttycade.widgets.feed import Feed, FeedLine, Section
from ttycade.widgets.page import page, sentence

Screen = Callable[[User], Awaitable[Start | None]]
SEEN_NOTE = "news seen"
MOST_EVENTS = 50  # of everybody's, and as many of the player's own
OLD_EVENTS = 3  # beside the menu, when nothing is new
NAMES_SHOWN = 3
MEMBERS_A_SECOND = 10  # on a crowded host each home screen is brought up to date less often


class HomeNews:
    """For one player's visit. What was new when they came stays so until they open it."""

    def __init__(self, user: User) -> None:
        self._user, self.account, self.feed = user, user.account, Feed()
        self.wanted = user.store.hosted
        """Somebody who has a data folder to themselves gets no news."""
        self.accept: Screen | None = None
        """Takes up the first challenge that waits."""
        noted = user.notes.get(SEEN_NOTE, "")
        self._seen = int(noted) if noted.isdecimal() else None
        self._newest: int | None = None
        self._opened: set[int] = set()
        self._all: list[Section] = []

    async def keep_up(self) -> None:
        """Runs beside the home screen, which is therefore drawn first."""
        if not isinstance(user := self._user, OnlineUser):
            await self.read()
            return
        while True:
            with user.lobby.browsing(user.member):
                changed = user.next_change
                await self.read()
                await changed.wait()
            await trio.sleep(max(1, len(user.lobby.members) / MEMBERS_A_SECOND))

    def mark_seen(self) -> None:
        if self.wanted and self._newest is not None:
            self._user.remember(SEEN_NOTE, str(self._newest))

    async def show(self, user: User) -> Start | None:
        """All of it, on a screen of its own."""
        feed = Feed()
        while True:
            await self.read()
            self.mark_seen()
            feed.fill(self._all)
            feed.selected = feed.selected or next(iter(feed.lines), None)
            screen: Screen | None = (await user.show(NewsScreen(feed))).id
            if not screen:
                return None
            if start := await screen(user):
                return start

    async def read(self) -> None:
        user, store, now = self._user, self._user.store, clock.now()
        events, contests, notices = list[Event](), list[Waiting](), list[FeedLine]()
        with contextlib.suppress(UserError):  # the menu goes on without a database
            if not self.wanted:
                if not await store.players.has_company(user.account):
                    return
                self.wanted = True
                user.session.redraw_in_turn()  # the menu moves aside at once
            await store.contests.settle()
            contests = await store.contests.waiting(user.account)
            events = await store.news.visible(user.account, 0, MOST_EVENTS)
            self._newest = max((event.id for event in events), default=0)
            self._seen = self._newest if self._seen is None else self._seen
            notices = await _notice_board_lines(user, now)
        invited, present = [], []
        if isinstance(user, OnlineUser):
            invited, present = list(_invitation_lines(user)), list(_lobby_lines(user))
        to_play = {each.contest.cup for each in contests}
        events = [each for each in events if each.kind != "cup" or each.target.id not in to_play]
        lines = (self._event_line(event, now) for event in _worth_showing(events))
        past = sorted(lines, key=lambda line: (not line.new, not line.stands_out))
        new = [line for line in past if line.new]
        waiting = Section("For you", [*invited, *_contest_lines(contests, user.account, now)])
        here = Section("Here now", [*present, *notices])
        since = Section("Since you were here", new)
        offers = (each.contest for each in contests if each.sender and not each.begun)
        attempts = (partial(standings.play, contest=c) for c in offers if c.sender != user.account)
        self.accept = invited[0].id if invited else next(attempts, None)
        self._all = [waiting, since, here, Section("Earlier", past[len(new) :])]
        self.feed.fill([waiting, since if new else Section("Lately", past[:OLD_EVENTS]), here])
        user.session.redraw_in_turn()

    def _event_line(self, event: Event, now: float) -> FeedLine:
        text, account = event.text, self.account
        theirs = event.kind in ("record", "match") and account in event.accounts
        theirs |= event.kind == "challenge line" and event.accounts == (account,)
        if event.kind == "record" and account in event.accounts[1:]:
            text, theirs = with_name(text, f"{event.names[1]}'s", "your"), False
        new = event.id > (self._seen or 0) and event.id not in self._opened and not theirs
        age = relative_time(event.at, now)
        return FeedLine(partial(self._open, event), text, age, new, important=event.personal)

    async def _open(self, event: Event, user: User) -> Start | None:
        self._opened.add(event.id)
        match event.target:
            case Target("leaderboard", key):
                for leaderboard in await user.store.scores.leaderboards():
                    if leaderboard.key == key:
                        return await scores.show(user, leaderboard)
            case Target("contest", which):
                return await lists.open_id(user, which)
            case Target("replay", replay):
                return await watch_stored(user, replay)
        return None


class NewsScreen(Scene[Pick]):
    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed = feed

    def press(self, key: Key) -> None:
        if pick := Pick(None) if move_of(key) in ("back", "left") else self._feed.press(key):
            self.finish(pick)

    def click(self, mouse: Mouse, drawn: Canvas) -> None:
        if mouse.button in WHEEL_STEPS:
            self.press(Key(mouse.button.removeprefix("wheel_")))
        elif pick := self._feed.click(mouse, drawn):
            self.finish(pick)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        hints = (("move", "↑ ↓"), ("open", "Enter"), ("back", "Esc"))
        body = page(canvas, "News", hints, frame.theme, clickable=True)
        self._feed.draw(body.region(0, 0, body.width, body.height - 1), frame.theme)


def _worth_showing(events: list[Event]) -> list[Event]:
    """Newest first. A leaderboard's record is told once, and what waits has lines of its own."""
    latest: dict[object, Event] = {}
    for event in reversed(events):
        if event.kind not in ("waiting", "challenge"):
            subject = (event.target, event.personal) if event.kind == "record" else event.id
            latest.setdefault(subject, event)
    return list(latest.values())


def _contest_lines(waiting: list[Waiting], account: str | None, now: float) -> Iterator[FeedLine]:
    """One for each challenge or unfinished attempt, one for each cup, and one for the dailies."""
    groups: dict[str, list[Waiting]] = {}
    for each in waiting:
        alone = each.begun or each.contest.kind == "challenge"
        groups.setdefault(each.contest.id if alone else each.contest.cup, []).append(each)
    for first, *others in groups.values():
        contest, count = first.contest, 1 + len(others)
        screen: Screen = partial(standings.show, contest=contest)
        about = "; ".join(each.contest.game_text for each in (first, *others))
        if first.begun or contest.sender == account:
            text = f"Finish your {contest.game_text} {'round' if contest.cup else contest.kind}"
        elif contest.kind == "challenge":
            text = f"{first.sender} challenges you to {contest.game_text}"
            said = contest.lines.get(contest.sender)
            about = f"{first.sender}: {said}" if said else ""
        elif contest.cup:
            text = f"{contest.cup_name}: {count} {'rounds' if others else 'round'} to play"
            screen = partial(lists.open_id, which=contest.cup)
        else:
            screen = dailies.show
            text = f"{count} dailies to play" if others else f"{contest.game_title} daily to play"
        closes = contest.closes if first.begun else contest.last_start
        yield FeedLine(screen, text, f"closes {relative_time(closes, now)}", True, about)


async def _notice_board_lines(user: User, now: float) -> list[FeedLine]:
    if not user.store.limits["chat"]:
        return []
    lines = await notice_board.lines(user)
    if not lines:
        return [FeedLine(notice_board.show, "Notice board: leave a message")]
    unread, last = sum(map(notice_board.is_unread(user), lines)), lines[-1]
    text = f"Notice board: {unread} unread" if unread else "Notice board"
    about = f"{last.name}: {last.text}"
    return [FeedLine(notice_board.show, text, relative_time(last.at, now), unread > 0, about)]


def _invitation_lines(user: OnlineUser) -> Iterator[FeedLine]:
    for invitation in user.lobby.invitations.shown_to(user.member):
        text = f"{invitation.by.name} {invitations.offer_text(invitation)}"
        yield FeedLine(partial(_answer, invitation), text, "now", new=True)


def _lobby_lines(user: OnlineUser) -> Iterator[FeedLine]:
    own, blocked = user.member.who, user.member.blocked
    for room in user.lobby.rooms:
        if (waiter := user.lobby.waiting_in(room)) and waiter.who not in {own, *blocked}:
            text = f"{waiter.name} is waiting to play {room.setup.title}"
            about = sentence(f"enter the room {room.name}")
            yield FeedLine(partial(_enter, room), text, new=True, about=about)
    others = (each for each in user.lobby.members.values() if each.who not in {own, *blocked})
    names = list(dict.fromkeys(each.name for each in others))
    if len(names) > NAMES_SHOWN + 1:
        names[NAMES_SHOWN:] = [f"{len(names) - NAMES_SHOWN} others"]
    text = f"{listed(names) or 'Nobody else'} {'are' if len(names) > 1 else 'is'} on"
    yield FeedLine(lobby.show, text, about="Open a room, watch a game, or chat")


async def _answer(invitation: Invitation, user: OnlineUser) -> Start | None:
    await invitations.answer(user, invitation)
    return await stay_in_room(user)


async def _enter(room: HostedRoom, user: OnlineUser) -> Start | None:
    user.enter_room(room)
    return await stay_in_room(user)
