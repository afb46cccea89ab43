"""`news` and the owner's commands for the notice board, as real processes."""

import json
import re
import subprocess

from click.testing import CliRunner

from tests.support.data_folders import Folder
from tests.support.programs import TTYCADE
from ttycade.cli import app
from ttycade.store import news


def post(folder, text, **named):
    folder.write(lambda sql: news.post(sql, text, "test", text, accounts=["ann"], at=1e9, **named))


def test_following_prints_what_another_process_posts_and_ends_with_its_reader(home):
    folder = Folder(home)
    folder.players.create("Ann", "password")
    post(folder, "first")
    with subprocess.Popen(
        [*TTYCADE, "news", "--json", "--follow"], stdout=subprocess.PIPE
    ) as child:
        try:
            assert json.loads(child.stdout.readline()) == {
                "at": "2001-09-09T01:46:40+00:00",
                "kind": "test",
                "names": ["Ann"],
                "text": "first",
            }
            post(folder, "private", audience=["ann"])
            post(folder, "second")
            assert json.loads(child.stdout.readline())["text"] == "second"
            child.stdout.close()
            assert child.wait(10) == 0
        finally:
            child.kill()


def test_the_owner_lists_and_removes_lines(home):
    folder = Folder(home)
    folder.players.create("Ann", "password")
    for text in ("rude", "kind"):
        folder.ask(lambda store, text=text: store.notice_board.add("ann", 1e9, text))

    def admin(*words):
        return CliRunner().invoke(app.ttycade, ["admin", *words])

    assert admin("remove-line", "1").output == "Removed Ann: rude\n"
    assert re.fullmatch(r" +2 +\d+ days ago  Ann: kind\n", admin("notice-board").output)
    assert "there is no line 1" in str(admin("remove-line", "1").exception)
