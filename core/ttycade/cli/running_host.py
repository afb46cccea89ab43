"""The admin commands that talk to the hosts that are running on this data folder."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from typing import Any

import click

from ttycade.command_options import json_option
from ttycade.engine import program
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import padded, printable, width
from ttycade.host.owner.control import ask_hosts
from ttycade.store.paths import Paths

MAX_TEXT = 200
HEADINGS = ("Name", "From", "Doing", "On for", "Idle", "Round trip", "Key")


def tell_hosts() -> None:
    """Have them close the sessions that are no longer welcome, now and not in a few seconds."""
    with contextlib.suppress(UserError):
        _ask(command="check")


def listening() -> tuple[str, int] | None:
    """The address and port of a running host."""
    with contextlib.suppress(UserError):
        address, _, port = _ask(command="status")[0]["host"]["listening"].rpartition(":")
        return address, int(port)
    return None


@click.command()
@json_option("Print one object, for monitoring.")
def status(as_json: bool) -> None:
    """Show who is on the running host, its load and its disk."""
    answers = _ask(command="status")
    report = {
        "hosts": [answer["host"] for answer in answers],
        "sessions": [session for answer in answers for session in answer["sessions"]],
        **answers[0]["store"],
    }
    click.echo(json.dumps(report, indent=2) if as_json else "\n".join(_as_lines(report)))


@click.command()
@click.argument("who", metavar="NAME|ADDRESS")
@click.argument("reason", nargs=-1)
def kick(who: str, reason: Sequence[str]) -> None:
    """Close a player's sessions, or all from an address. They can come back."""
    answers = _ask(command="kick", who=_text([who]), reason=_text(reason))
    if not any(answer["sessions"] for answer in answers):
        raise UserError(f"{quoted(who)} is not on: see {program.name()} admin status")
    click.echo(f"Closed {_sessions(answers)}")


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
def say(words: Sequence[str]) -> None:
    """Show a message to everyone who is on."""
    if not (text := _text(words)):
        raise UserError("the message is empty: give some text")
    click.echo(f"Said to {_sessions(_ask(command='say', text=text))}")


COMMANDS = (status, kick, say)


def _ask(**request: str) -> list[dict[str, Any]]:
    data = Paths.find().data
    if answers := ask_hosts(data, request):
        return answers
    raise UserError(f"no host is running on {data}: start one, or check TTYCADE_HOME")


def _text(words: Sequence[str]) -> str:
    text = printable(" ".join(" ".join(words).split()))
    if len(text) > MAX_TEXT:
        raise UserError(f"the text has at most {MAX_TEXT} characters: shorten it")
    return text


def _sessions(answers: Sequence[dict[str, Any]]) -> str:
    count = sum(answer["sessions"] for answer in answers)
    return "1 session" if count == 1 else f"{count} sessions"


def _as_lines(report: dict[str, Any]) -> Iterator[str]:
    for host in report["hosts"]:
        yield (
            f"{host['listening']} (pid {host['pid']}): up {_span(host['seconds'])}, "
            f"{host['load']:.0%} of a core, "
            f"{host['connections']} of {host['max_sessions']} connections"
        )
    yield "Players {players}, games {games}, pending {pending}".format(**report)
    yield f"Disk: {report['bytes'] / 1e6:,.1f} MB used, {report['free_bytes'] / 1e6:,.1f} MB free"
    yield ""
    if not report["sessions"]:
        yield "Nobody is on."
        return
    rows = [HEADINGS, *map(_cells, report["sessions"])]
    widths = [max(map(width, column)) + 2 for column in zip(*rows, strict=True)]
    for row in rows:
        yield "".join(map(padded, row, widths)).rstrip()


def _cells(session: dict[str, Any]) -> tuple[str, ...]:
    room, idle, round_trip = session["room"], session["idle_seconds"], session["round_trip_ms"]
    doing = [session["activity"], room and f"room {room}", session["slowed"] and "slowed"]
    return (
        printable(session["name"]),
        session["address"],
        printable(", ".join(filter(None, doing))),
        _span(session["seconds"]),
        "-" if idle is None else _span(idle),
        "-" if round_trip is None else f"{round_trip:.0f} ms",
        session["key"] or "-",
    )


def _span(seconds: int) -> str:
    for unit, length in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length} {unit}"
    return f"{seconds} s"
