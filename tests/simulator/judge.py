"""The six rules for results that can be trusted, judged from outside.

Nothing here asks the arcade whether a game is ranked or what is at stake in it. A game counted if
it is listed at the end, and whatever was sent or shown before then is judged in that light.
"""

import math
from collections import Counter, defaultdict
from itertools import pairwise

from tests.simulator import judge_contests
from tests.simulator.dash import ACTIONS, PREVIEWS, STREAM, TAG_STREAM, TICK_MS, tag_from_draw
from tests.simulator.sights import Elsewhere, Play, Question, Result, Room, Viewing

DRAWS_AHEAD = 6
MOST_UNDER_SECONDS, SPEAKS_EVERY_SECONDS, CLIENT_WAITS_SECONDS = 1.0, 0.5, 1.0
FREE_INTERRUPTIONS = 3
ROUNDING_SECONDS = 0.03
HOSTS_OWN = ("shutdown", "freeze")
INTERRUPTING = ("pause", "noise", "resize", "stall", "silence", "drop", "ctrl+c", "second visit")
LEAVING = ("shutdown", "away", "ctrl+c", "silence", "second visit", "noise")
"""After any of these, somebody may rightly have lost their place in a room."""


def judge(evidence):
    """Each broken rule, as a line that starts with the name of the check."""
    case = Case(evidence)
    return [f"{check.__name__}: {fault}" for check in CHECKS for fault in check(case)]


class Case:
    """The evidence, sorted by game."""

    def __init__(self, evidence):
        self.evidence, self.listing = evidence, evidence.listings[-1]
        self.listed = {replay: row for (replay, _), row in self.listing.scores.items()}
        for entry in self.listing.entries.values():
            if entry.replay.startswith("dash-") and entry.value is not None:
                self.listed[entry.replay] = {"ms": entry.value}
        self.games, self.copies = [], []
        """A copy, such as a retry, has the seed of an earlier game."""
        firsts = {}
        for file in evidence.files:
            # Each member has an attempt of their own at a contest.
            key = file.seed, file.contest and file.accounts[0]
            if (first := firsts.setdefault(key, file)) is file:
                self.games.append(file)
            else:
                self.copies.append((file, first))
            firsts.setdefault((file.seed, None), file)
        self.plays, self.results = defaultdict(list), defaultdict(list)
        """By game of Dash: the time, the visit, and the sight. `plays` has no watchers."""
        for visit in evidence.visits:
            for time, sight in visit.seen(Play | Result):
                if isinstance(sight, Result):
                    self.results[self.game_of(visit, time, sight.tag)].append((time, visit, sight))
                elif sight.seats:
                    self.plays[self.game_of(visit, time, sight.tag)].append((time, visit, sight))
        for sights in (*self.plays.values(), *self.results.values()):
            sights.sort(key=lambda each: each[0])
        for game in filter(None, self.results):
            # A disk with no room for a new file is offered no records, so a screen must tell.
            for time, _, sight in self.results[game][:1]:
                if time < game.growth[0][0] and sight.hundredths == game.ms // 10:
                    game.ended = min(game.ended, time)
        self.contests = judge_contests.contests_in(evidence)
        self.told = evidence.printed + [
            (time, visit.account, sight.text)
            for visit in evidence.visits
            for time, sight in visit.seen(Elsewhere)
            if visit.person.role != "wanderer"  # they may log in as somebody else
        ]
        """The time, the account, and a text with news in it."""
        self.private_rooms = list(_private_rooms(self))

    def reached(self, what, count=1):
        self.evidence.tally[f"judged: {what}"] += count

    def game_of(self, visit, time, tag):
        files = [f for f in self.evidence.files if tag and f.tag == tag and f.began <= time]
        game = ([f for f in files if visit.account in f.accounts] or files or [None])[-1]
        return None if game and self._is_unwritten_copy(game, visit, time) else game

    def _is_unwritten_copy(self, game, visit, time):
        """They have begun a game that the disk refused: another attempt, or after a whole game."""
        if game.contest and visit.account not in game.accounts and visit.account:
            begun = (file for file in self.evidence.unwritten_files if file.began <= time)
            if any(visit.began <= file.began for file in begun):
                return True
        return any(
            game.ended <= file.began <= began <= time and sight.counting_down
            for file in self.evidence.unwritten_files
            if game.finished and game.inputs_by(file.began) == len(game.inputs)
            for began, sight in visit.seen(Play)
        )

    def challenges_of(self, account):
        return [each for each in self.contests if account in each.entrants]

    def listed_games(self):
        return [game for game in self.games if game.id in self.listed]

    def counted(self, games):
        """Those of these games that counted. A record has no ids, so matches go by number."""
        found = [game for game in games if game.id in self.listed]
        for account, name in {(a, g.header["game"]) for g in games for a in g.accounts if a}:
            played = [
                file
                for file in self.evidence.files
                if file.finished and file.header["game"] == name and account in file.accounts
            ]
            most = sum(len(file.accounts) - 1 for file in played if file not in games)
            most += sum(len(each.entrants) - 1 for each in self.challenges_of(account))
            rows = self.listing.records.items()
            if sum(sum(row) for key, row in rows if key[:2] == (account, name)) > most:
                found += [file for file in played if file in games and len(file.accounts) > 1]
        return [game for game in games if game in found]

    def departures(self, person, since, until):
        """The times at which they may have given up their place in a room."""
        times = self.evidence.times_of(LEAVING, since, until, person)
        seen = (time for visit in person.visits for time, _ in visit.seen(Elsewhere))
        return sorted([*times, *(time for time in seen if since <= time <= until)])

    def could_not_be_kept(self, since, until):
        """The disk refused something then, and still had no room when the program had to end."""
        evidence = self.evidence
        return evidence.disk_was_full(since, until + 1) and bool(
            evidence.times_of(["ended on a full disk"], since)
        )


# 1. The future is unknown.


def seed_sent(case):
    leaks = {}
    for game in case.games:
        sent = [each for each in case.evidence.sent if each[0] < game.ended]
        if game.is_given_away_by(b"".join(data for _, _, data in sent)):
            leaks[game] = next((each[:2] for each in sent if game.is_given_away_by(each[2])), "?")
    case.reached("bytes searched for seeds", len(case.games))
    for game in case.counted(list(leaks)):
        yield f"{game.id} counted, but at {leaks[game][0]} its seed went to {leaks[game][-1]}"


def future_shown(case):
    shown = [game for copy, game in case.copies if copy.began < game.ended]
    for visit in case.evidence.visits:
        for time, sight in visit.seen(Viewing):
            case.reached("replays viewed")
            game = case.game_of(visit, time, sight.tag)
            shown += [game] if game in case.games and time < game.ended else []
    for game in case.counted(shown):
        yield f"{game.id} counted, but its replay was opened before its end"
    for copy, game in case.copies:
        if copy.id in case.listed:
            yield f"{copy.id} is listed, but has the seed of {game.id}"


def draws_sent(case):
    for visit in case.evidence.visits:
        for handover in visit.tap.draws if visit.tap else ():
            tags = [tag_from_draw(d.numbers[0]) for d in handover if d.stream == TAG_STREAM]
            game = tags and case.game_of(visit, handover[0].time, tags[0])
            if not (game and game in case.games and case.counted([game])):
                continue
            if game.seed < 1 << 64:
                yield f"{game.id} counted, but its seed is short enough to find from its draws"
            keys = [t for s in visit.tap.stretches if s.replay == game.id for t in s.keys]
            for time, stream, first, numbers in handover:
                if stream == STREAM and not case.evidence.disk_was_full(0, time + 2):
                    case.reached("draws")
                    # A step is in the file within a second or so, unless it has just been sent.
                    steps = game.inputs_by(time + 1.5) + sum(time - 1.5 <= t <= time for t in keys)
                    if (known := first + len(numbers)) > steps + PREVIEWS + DRAWS_AHEAD:
                        yield f"{visit.person} knew {known} draws of {game.id} after {steps} steps"


# 2. The host's clock is the clock.


def time_listed(case):
    for game in case.listed_games():
        seconds = sum(_seconds_run(case, game, visit) for visit in case.evidence.visits)
        listed = case.listed[game.id]["ms"] / 1000
        case.reached("listed times", seconds > 0)
        case.reached("listed times of cheats", any(v.person.cheat for _, v, _ in case.plays[game]))
        if listed < seconds - MOST_UNDER_SECONDS - ROUNDING_SECONDS:
            yield f"{game.id} is listed at {listed} s, but the host saw it run for {seconds:.2f} s"


def _seconds_run(case, game, visit):
    """At least. By the messages if the client ran the game, and otherwise by the frames."""
    if stretches := [s for s in (visit.tap.stretches if visit.tap else ()) if s.replay == game.id]:
        end = game.ended
        if game.ended_by_itself:  # the host finds that out only when it next speaks or hears
            end = max((t for s in stretches for t in s.spoken if t < end), default=end)
        return sum(max(0, min(s.ran_until(visit.ended), end) - s.began) for s in stretches)
    frames = [(time, sight) for time, each, sight in case.plays[game] if each is visit]
    return sum(
        later - time
        for (time, one), (later, other) in pairwise(frames)
        if one.running and other.running and later - time <= TICK_MS / 1000 + 0.1
    )


def host_silent(case):
    for visit in case.evidence.visits:
        if visit.tap and not case.evidence.times_of(["stall"], person=visit.person):
            for stretch in visit.tap.stretches:
                end = stretch.ran_until(visit.ended)
                times = [
                    stretch.began,
                    *(t for t in stretch.spoken if stretch.began < t < end),
                    end,
                ]
                case.reached("stretches run by a client")
                gap = max(later - time for time, later in pairwise(times))
                if gap > SPEAKS_EVERY_SECONDS + ROUNDING_SECONDS:
                    yield f"{visit.person} was told nothing for {gap:.2f} s of {stretch.replay}"


def client_ran_on(case):
    """The second is of play: a countdown shows nothing that could be undone."""
    for visit in case.evidence.visits:
        began = 0
        for (before, one), (shown, other) in pairwise(visit.seen(Play) if visit.delivered else ()):
            time, began = shown, began if one.running else shown
            heard = max(began, *(each for each in visit.delivered if each <= shown))
            if hidden := [t for t, sight in visit.sights if before <= t < time and not sight]:
                # It moved out of sight, as in too small a window: no sooner than its ticks allow.
                time = min(time, hidden[0] + max(0, other.ticks - one.ticks - 1) * TICK_MS / 1000)
            moved = one.tag == other.tag and (other.ticks > one.ticks or other.steps > one.steps)
            if moved and other.seats and time > heard + CLIENT_WAITS_SECONDS + ROUNDING_SECONDS:
                yield f"{visit.person}'s game moved at {time:.2f}, unheard since {heard:.2f}"


def moves_undone(case):
    """Only a client that does not come back may lose a move. A stopped game may be out of date."""
    for game in case.listed_games():
        most = {}
        for time, visit, sight in case.plays[game]:
            if visit.person.cheat:
                break
            if visit in most:
                kept = [most[visit]]
            else:
                kept = [n for v, n in most.items() if not v.tap or _is_recalled(case, v, visit)]
            if sight.running and sight.steps < max(kept, default=()):
                yield f"{game.id} is listed, but at {time:.2f} went back to {sight.steps[0]} steps"
                break
            most[visit] = max(sight.steps, *kept, ())


def _is_recalled(case, before, visit):
    restarted = case.evidence.times_of(["shutdown"], before.began, visit.began)
    case.reached("joined games continued", visit.continues is before)
    return visit.continues is before and not restarted


# 3. Every interruption is counted, except the host's own.


def interruptions_uncounted(case):
    for game in case.listed_games():
        plays = case.plays[game]
        countdowns = [
            later
            for (_, _, one), (later, _, other) in pairwise(
                each for each in plays if each[2].running or each[2].counting_down
            )
            if one.running and other.counting_down
        ]
        counted = [
            time
            for before, time in pairwise([game.began, *countdowns])
            if not case.evidence.times_of(HOSTS_OWN, before - 1, time)
        ]
        case.reached("listed after an interruption", bool(counted))
        if not game.contest and len(counted) > FREE_INTERRUPTIONS:
            yield f"{game.id} is listed after {len(counted)} interruptions"
        if game.contest and len(counted) >= FREE_INTERRUPTIONS:
            yield from _clock_stopped(case, game, since=counted[FREE_INTERRUPTIONS - 1])


def _clock_stopped(case, game, since):
    moving = [(t, s) for t, _, s in case.plays[game] if s.running and since < t <= game.ended]
    if moving and not case.evidence.times_of(HOSTS_OWN, since, game.ended):
        case.reached("daily games whose clock ran on")
        (first, sight), (last, _) = moving[0], moving[-1]
        seconds = sight.ticks * TICK_MS / 1000 + last - first
        if case.listed[game.id]["ms"] / 1000 < seconds - MOST_UNDER_SECONDS - ROUNDING_SECONDS:
            yield f"the clock of {game.id} stood still after its third interruption"


def rank_lost(case):
    """A member's win at Dash is listed, unless something was done that may cost the rank."""
    evidence = case.evidence
    for game in case.games:
        for time, visit, sight in case.results[game][:1]:
            if not (sight.won and visit.account and game.accounts == [visit.account]):
                continue
            person, span = visit.person, (game.began, time)
            upsets = len(evidence.times_of(INTERRUPTING, *span, person)) + sum(
                stretch.replay == game.id
                and stretch.ended_in_a_slow_answer()
                and not evidence.times_of(INTERRUPTING, stretch.began, stretch.ended, person)
                for each in person.visits
                for stretch in (each.tap.stretches if each.tap else ())
            )
            asked = [t for v in person.visits for t, _ in v.seen(Question) if game.began <= t]
            continued = len({each for _, each, _ in case.plays[game]}) > 1
            if (
                ((upsets > FREE_INTERRUPTIONS or person.cheat) and not game.contest)
                or min(asked, default=math.inf) < time
                or evidence.times_of(["noise"], *span, person)
                or (continued and evidence.disk_was_full(*span))
                or case.could_not_be_kept(*span)
            ):
                case.reached("wins that may be unranked")
                continue
            case.reached("wins that must be listed")
            case.reached("wins on a full disk", evidence.disk_was_full(time, time))
            if game.id not in case.listed:
                yield f"{person} won {game.id} with {upsets} upsets, but it is not listed"


# 4. A seat is played by its own person.


def seat_taken(case):
    people = {ACTIONS[person.number]: person for person in case.evidence.people}
    for game in case.games:
        for seat, account in enumerate(game.accounts if game.tag else ()):
            players = {people[action] for _, each, action in game.inputs if each == seat}
            players |= {v.person for _, v, sight in case.plays[game] if seat in sight.seats}
            owners = {p for p in people.values() if account and p.name == account}
            case.reached("seats")
            if len(players | owners) > 1:
                names = " and ".join(sorted(map(str, players)))
                yield f"seat {seat} of {game.id}, {account or 'a guest'}'s, was played by {names}"


def seat_lost(case):
    for person in case.evidence.people:
        for before, visit in pairwise(person.visits):
            last = before.latest_sight
            in_match = isinstance(last, Play) and len(last.seats) == 1 < len(last.steps)
            after_match = isinstance(last, Result) and last.series and not _at_one_keyboard(before)
            first = next(((time, sight) for time, sight in visit.sights if sight), None)
            if not (visit.is_return and first and (in_match or after_match)):
                continue
            if case.evidence.times_of(LEAVING, before.ended - 30, first[0], person):
                continue
            case.reached("returns to a game" if in_match else "returns between games")
            case.reached("returns of guests", not visit.account)
            if isinstance(first[1], Elsewhere):
                yield f"{person} dropped at {before.ended:.2f}, and came back to the menus"


def _at_one_keyboard(visit):
    """Such a match has no room to come back to. Its series goes on from the menus."""
    places = [sight for _, sight in visit.seen(Room | Elsewhere)]
    return isinstance(places[-1], Elsewhere) if places else visit.command.startswith("play ")


def series_lost(case):
    matches = [game for game in case.evidence.files if len(game.accounts) == 2]
    for one, other in pairwise(matches):
        scores = [[s.series for _, _, s in case.results[game] if s.series] for game in (one, other)]
        players = [{visit.person for _, visit, _ in case.plays[game]} for game in (one, other)]
        if not (all(scores) and players[0] == players[1] and len(players[0]) == 2):
            continue
        if any(case.departures(person, one.began, other.ended) for person in players[0]):
            continue
        case.reached("series")
        drops = (case.evidence.times_of(["drop"], one.began, other.began, p) for p in players[0])
        case.reached("series across a drop", any(drops))
        before, after = (sum(wins for _, wins in each[0]) for each in scores)
        if after != before + bool(case.results[other][0][2].winner):
            yield f"{scores[0][0]} became {scores[1][0]} with {other.id}"


# 5. A result that was shown is stored, and stays.


def score_lost(case):
    listed = {(row["score"], row["ms"] // 10) for row in case.listing.scores.values()}
    entered = {each.replay for each in case.listing.entries.values() if each.value is not None}
    dailies = {game.ms // 10 for game in case.games if game.id in entered}  # of any day
    for visit in case.evidence.visits:
        for time, sight in visit.seen(Result):
            if sight.placed and None not in (sight.score, sight.hundredths):
                case.reached("places shown")
                if (
                    sight.score,
                    sight.hundredths,
                ) not in listed and sight.hundredths not in dailies:
                    yield f"{visit.person} was given a place at {time:.2f}, which is not listed"


def result_changed(case):
    for game in case.counted([game for game in case.games if case.results[game]]):
        shown = {(s.hundredths, s.winner) for _, _, s in case.results[game] if s.hundredths}
        if len(shown) > 1 or any(hundredths != game.ms // 10 for hundredths, _ in shown):
            yield f"{game.id} counted at {game.ms} ms, but was shown as {sorted(shown, key=str)}"


def win_lost(case):
    """It goes by the screens alone, since the disk may never have had the match."""
    seats, first_seen, winners = defaultdict(dict), {}, {}
    copied = {copy.tag for copy, _ in case.copies}
    for visit in case.evidence.visits:
        for time, sight in visit.seen(Play | Result):
            if isinstance(sight, Result):
                if sight.winner and sight.tag not in copied:
                    winners.setdefault(sight.tag, (time, sight))
            elif len(sight.seats) == 1 < len(sight.steps):
                first_seen[sight.tag] = min(time, first_seen.get(sight.tag, time))
                if sight.running:
                    seats[sight.tag][sight.seats] = visit.account
    wins, rated = Counter(), Counter()
    for tag, (time, sight) in winners.items():
        accounts = list(seats[tag].values())
        if sight.winner in accounts and not case.could_not_be_kept(first_seen[tag] - 2, time):
            wins[sight.winner] += 1
            case.reached("wins of matches")
            case.reached("wins of matches on a full disk", case.evidence.disk_was_full(time, time))
            if len(set(filter(None, accounts))) == 2 and sight.hundredths:
                rated.update(accounts)
                case.reached("rated matches")
    for account, count in wins.items():
        listed = sum(row[0] for key, row in case.listing.records.items() if key[0] == account)
        if listed < count:
            yield f"{account} was shown {count} wins, but has {listed}"
    for account, count in rated.items():
        if (listed := case.listing.rated.get(("dash", account), (0, 0))[1]) < count:
            yield f"{account} was shown {count} results against members, but is rated on {listed}"


def rated_unplayed(case):
    for (name, account), (_, matches) in case.listing.rated.items():
        own = [g for g in case.games if g.header["game"] == name and account in g.accounts]
        played = [g for g in own if len(set(filter(None, g.accounts))) > 1 and (g.ms or g.inputs)]
        for each in case.challenges_of(account):
            refused = [f for f in case.evidence.unwritten_files if f.began >= each.opens]
            if len(each.attempts + refused) > 1:  # an attempt is used up, even if the disk lost it
                played += [g for g in each.attempts if g in own] or refused[:1]
        if matches > len(played):
            yield f"{account} is rated on {matches} matches, but only {len(played)} began"


def taken_back(case):
    for one, other in pairwise(case.evidence.listings):
        for key, row in one.scores.items():
            is_over = row["daily"] and key not in other.scores  # then its entry must stay
            if other.scores.get(key, {}).get("value") != row["value"] and not is_over:
                yield f"the score of {key[0]} was listed, and then was not"
        for key, record in one.records.items():
            later = other.records.get(key, (0, 0, 0))
            if any(now < then for now, then in zip(later, record, strict=True)):
                yield f"the record of {key} went from {record} to {later}"
    for one, other in pairwise(case.evidence.ratings):
        case.reached("ratings read again", bool(one))
        for key, (_, matches) in one.items():
            if other.get(key, (0, 0))[1] < matches:
                yield f"the rating of {key} went from {one[key]} to {other.get(key)}"
    gone = [game for game in case.counted(case.games) if not game.path.exists()]
    case.reached("counted games whose replay has gone", len(gone))


def rebuild_differs(case):
    if not case.evidence.was_rebuilt:
        return
    case.reached("rebuilds")
    before, after = case.evidence.listings[-2:]
    for part in ("rated", "records", "replays"):
        if getattr(before, part) != getattr(after, part):
            yield f"{part} were {getattr(before, part)}, and are {getattr(after, part)}"
    for key, entry in after.entries.items():
        if entry != (old := before.entries.get(key)):
            yield f"the entry {key} was {old}, and is {entry}"
    if added := after.scores.keys() - before.scores.keys():
        yield f"{sorted(added)} were not listed until the rebuild"


def replay_missing(case):
    evidence = case.evidence
    deleting = {visit.account for visit in evidence.visits if visit.seen(Question)}
    for game in case.games if not evidence.storage_is_limited else ():
        is_refused_attempt = game.contest and not (game.inputs or case.plays[game])
        for account in set(game.accounts) - deleting - {None} if game.tag else ():
            if game.id not in case.listing.replays[account] and not is_refused_attempt:
                yield f"{game.id} is not among the replays of {account}"


# 6. Private stays private.


def _private_rooms(case):
    """The name, from when until when it must have been private, and who may have been in it."""
    evidence, ends = case.evidence, {}
    seen = [(time, v.person, sight) for v in evidence.visits for time, sight in v.seen(Room)]
    for time, person, sight in sorted(seen, key=lambda each: each[0]):
        if sight.private and time > ends.get(sight.name, -1) and person.role == "duellist":
            end = min(case.departures(person, time - 1, math.inf), default=math.inf)
            ends[sight.name] = end
            opened = max(evidence.times_of(["shutdown"], until=time), default=0)
            members = {p for p in evidence.people if p.role == "duellist"}
            members |= {p for t, p, s in seen if opened <= t < time + 1 and not s.private}
            yield sight.name, time, end, members


def room_opened(case):
    for name, since, until, _ in case.private_rooms:
        case.reached("private rooms")
        for visit in case.evidence.visits:
            for time, sight in visit.seen(Room):
                if sight.name == name and not sight.private and since < visit.began < time < until:
                    yield f"{name} was private at {since:.2f}, and open at {time:.2f}"


def privacy_broken(case):
    evidence = case.evidence
    for name, since, until, members in case.private_rooms:
        words = {w for w, (t, room) in evidence.said.items() if room == name and since <= t < until}
        games = [
            game
            for game in case.games
            if since < game.began < until and len(game.accounts) > 1
            if _is_of(case, name, game)
        ]
        tags = {game.tag for game in games}
        for person in (person for person in evidence.people if person not in members):
            case.reached("private games kept from an outsider", len(games))
            case.reached("private chat kept from an outsider", len(words))
            for time, sight in (each for visit in person.visits for each in visit.sights):
                if getattr(sight, "tag", None) in tags or words & set(getattr(sight, "words", ())):
                    yield f"at {time:.2f}, {person} saw into {name}: {sight}"
                    break
            received = b"".join(data for _, to, data in evidence.sent if to is person)
            for game in (game for game in games if game.is_given_away_by(received)):
                yield f"{person} got the replay of {game.id}, from {name}"


def private_news(case):
    for name, since, until, members in case.private_rooms:
        for time, account, text in case.told:
            matches = [g for g in case.evidence.files if len(g.accounts) > 1 and g.ended <= time]
            if account in {each.name for each in members} or not matches:
                continue
            if all(since < game.began < until and _is_of(case, name, game) for game in matches):
                case.reached("private news kept from an outsider")
                if " at Dash" in text:
                    yield f"at {time:.2f}, {account or 'a guest'} was told of a match in {name}"


def _is_of(case, room, game):
    return any(_was_in(room, visit, time) for time, visit, _ in case.plays[game][:1])


def _was_in(room, visit, time):
    return [sight.name for t, sight in visit.seen(Room) if t <= time][-1:] == [room]


CHECKS = (
    *(seed_sent, future_shown, draws_sent),
    *(time_listed, host_silent, client_ran_on, moves_undone),
    *(interruptions_uncounted, rank_lost),
    *(seat_taken, seat_lost, series_lost),
    *(score_lost, result_changed, win_lost, rated_unplayed),
    *(taken_back, rebuild_differs, replay_missing),
    *(room_opened, privacy_broken, private_news),
    *judge_contests.CHECKS,
)
