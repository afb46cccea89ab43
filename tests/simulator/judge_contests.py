"""The rules of contests, judged from outside. When each one closes is worked out here."""

import json
import math
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from tests.simulator.sights import Play, Question, Viewing
from tests.simulator.world import DAY, HOUR

CHALLENGE_DAYS = 3
LATE_SECONDS = 1.5  # for news of a close to cross a link
OF_A_CHALLENGE = re.compile(r"(\w+) (?:challenges|says:|declined your) (?!you)")


class Contest(NamedTuple):
    id: str
    entrants: list
    """Of a challenge. Any other contest is for everybody."""
    opens: float
    open_until: float
    closed_by: float
    """A challenge may close between the two, since it is not always seen when all have played."""
    attempts: list

    @property
    def tag(self):
        return self.attempts[0].tag if self.attempts else None


def contests_in(evidence):
    attempts, found = defaultdict(list), []
    for file in evidence.files:
        if file.contest:
            attempts[file.contest].append(file)
    for name in sorted({*attempts, *evidence.terms}):
        terms = evidence.terms.get(name, {"entrants": []})
        if name.startswith("daily-"):
            opens = datetime.fromisoformat(name[-10:]).replace(tzinfo=UTC).timestamp()
            closes = opens + DAY + HOUR
        else:
            days = CHALLENGE_DAYS if terms["entrants"] else evidence.cup_days
            opens, closes = terms["opens"], terms["opens"] + days * DAY
        opens, closes = evidence.awake_at(opens), evidence.awake_at(closes)
        contest = Contest(name, terms["entrants"], opens, closes, closes, attempts[name])
        done = (_may_be_done(evidence, contest, each) for each in contest.entrants)
        found.append(contest._replace(open_until=min(closes, max(done, default=closes))))
    return found


def _may_be_done(evidence, contest, account):
    """From when: their attempt ended, they were asked to give it up, or the disk lost it."""
    own = [file for file in contest.attempts if file.accounts == [account]]
    visits = (visit for visit in evidence.visits if visit.account == account)
    asked = (time for visit in visits for time, _ in visit.seen(Question) if time >= contest.opens)
    lost = (t for file in own for t in evidence.times_of(["ended on a full disk"], file.began))
    return min((*(file.ended for file in own), *asked, *lost), default=math.inf)


def _is_known(visit):
    """A wanderer may log in as somebody else."""
    return visit.person.role != "wanderer"


def second_attempt(case):
    for contest in case.contests:
        case.reached(f"attempts at a {contest.id.partition('-')[0]}", len(contest.attempts))
        for account, count in Counter(file.accounts[0] for file in contest.attempts).items():
            if count > 1:
                yield f"{account} has {count} attempts at {contest.id}"
        for file in contest.attempts:
            if contest.entrants and file.accounts[0] not in contest.entrants:
                yield f"{file.accounts[0]} played {contest.id}, and was not challenged"
            for ended, visit, _ in case.results[file][:1]:
                if visit.account not in file.accounts or case.could_not_be_kept(file.began, ended):
                    continue
                if any(
                    ended < t < contest.open_until and s.running for t, _, s in case.plays[file]
                ):
                    yield f"{visit.person} played {contest.id} again after its results"


def played_after_close(case):
    for contest in case.contests:
        for file in contest.attempts:
            case.reached(
                "attempts cut off by the close", file.began < contest.closed_by <= file.ended
            )
            if file.began > contest.closed_by + LATE_SECONDS:
                yield f"{file.id} was begun after {contest.id} had closed"
            late = len(file.inputs) - file.inputs_by(contest.closed_by + LATE_SECONDS)
            if late and not case.evidence.disk_was_full(file.began, contest.closed_by + 2):
                yield f"{file.id} has {late} keys from after the close of {contest.id}"


def contest_given_away(case):
    evidence = case.evidence
    for contest in (each for each in case.contests if each.attempts):
        early = b"".join(data for time, _, data in evidence.sent if time < contest.open_until)
        first = contest.attempts[0]
        if first.is_given_away_by(early):
            yield f"the seed of {contest.id} was sent before {contest.open_until:.2f}"
        late = b"".join(data for time, _, data in evidence.sent if time >= contest.open_until)
        case.reached("entries downloaded after the close", first.is_given_away_by(late))
        for copy in (file for file in evidence.files if file.seed == first.seed):
            if copy.contest != contest.id and copy.began < contest.open_until:
                yield f"{copy.id} has the seed of {contest.id}, which was open"


def entry_shown_early(case):
    for contest in (each for each in case.contests if each.tag):
        for visit in filter(_is_known, case.evidence.visits):
            done = _may_be_done(case.evidence, contest, visit.account)
            for time, sight in visit.seen(Viewing | Play):
                watching = sight.tag == contest.tag and not getattr(sight, "seats", ())
                if watching and time < contest.open_until:
                    case.reached("entries watched before the close")
                    if time < done or not _is_for(contest, visit.account):
                        yield f"{visit.person} saw into {contest.id} at {time:.2f}, unfinished"
                        break


def _is_for(contest, account):
    return account and (account in contest.entrants or not contest.entrants)


def entry_lost(case):
    """Whether a win has its value is judged like any other rank."""
    evidence, entries = case.evidence, case.listing.entries
    for contest in case.contests:
        for file in contest.attempts:
            entry = entries.get((contest.id, file.accounts[0]))
            if case.plays[file] and not case.could_not_be_kept(file.began, file.ended):
                case.reached("entries that must be listed")
                if not entry:
                    yield f"{file.id} was played, but is not in {contest.id}"
                elif contest.closed_by < case.listing.at and not entry.finished:
                    yield f"{file.id} is still unfinished, after the close of {contest.id}"
            if any(r["replay"] == file.id and not r["daily"] for r in case.listing.scores.values()):
                yield f"{file.id} is an attempt, and on an all-time leaderboard"
    for one, other in pairwise(evidence.listings):
        for key, entry in one.entries.items():
            if key not in other.entries or (entry.finished and other.entries[key] != entry):
                yield f"the entry {key} was {entry}, and then {other.entries.get(key)}"


def challenge_unrated(case):
    matches = Counter()
    for contest in (each for each in case.contests if each.entrants and each.tag):
        entries = [case.listing.entries.get((contest.id, each)) for each in contest.entrants]
        over = contest.closed_by < case.listing.at or all(e and e.finished for e in entries)
        if over and sum(map(bool, entries)) > 1:
            case.reached("rated challenges")
            matches.update(each for each, e in zip(contest.entrants, entries, strict=True) if e)
    for account, count in matches.items():
        if (rated := case.listing.rated.get(("dash", account), (0, 0))[1]) < count:
            yield f"{account} played {count} challenges that have closed, but is rated on {rated}"


def challenge_told(case):
    challenges = [each for each in case.contests if each.entrants]
    for time, account, text in case.told:
        begun = [each for each in challenges if each.opens <= time]
        hidden = [c for c in begun if time < c.open_until and account not in c.entrants]
        case.reached("open challenges kept from an outsider", len(hidden))
        allowed = {name for each in begun if each not in hidden for name in each.entrants}
        if set(OF_A_CHALLENGE.findall(text)) - allowed or any(each.id in text for each in hidden):
            yield f"at {time:.2f}, {account or 'a guest'} was told of another's challenge: {text!r}"


def values_told(case):
    """Otherwise one could take on only the challenges that one expects to win."""
    for time, account, text in case.told:
        printed = {each["id"]: each for each in json.loads(text)} if text.startswith("[") else {}
        for contest in (each for each in case.contests if each.entrants and each.id in printed):
            begun = any(f.accounts == [account] and f.began <= time for f in contest.attempts)
            if time < contest.open_until and not begun:
                entries = printed[contest.id]["entries"]
                case.reached("values kept from an entrant", any(e["finished"] for e in entries))
                if any(each["value"] is not None for each in entries):
                    yield f"{account} was told the results of {contest.id} before beginning it"


CHECKS = (
    *(second_attempt, played_after_close, contest_given_away, entry_shown_early),
    *(entry_lost, challenge_unrated, challenge_told, values_told),
)
