"""The notice board: the last lines that members wrote for everybody."""

from typing import NamedTuple

from ttycade.engine import program
from ttycade.errors import UserError
from ttycade.store.database import Sql
from ttycade.store.subject import Subject, reads, writes

KEPT_LINES = 200
ONE_WRITERS_LINES = 20  # on a full board, whoever has more gives way first


class BoardLine(NamedTuple):
    id: int
    account: str
    name: str
    at: float
    text: str


class NoticeBoard(Subject):
    @reads
    def lines(self, sql: Sql) -> list[BoardLine]:
        """Oldest first."""
        query = """SELECT id, account, name, at, text
            FROM notice_board CROSS JOIN players USING (account) ORDER BY id"""
        return [BoardLine(*row) for row in sql.rows(query)]

    @writes
    def add(self, sql: Sql, account: str, at: float, text: str) -> None:
        sql.put("notice_board", None, account, at, text)
        last_to_go = """SELECT id FROM notice_board ORDER BY
            row_number() OVER (PARTITION BY account ORDER BY id DESC) > ?, id DESC LIMIT ?"""
        change = f"DELETE FROM notice_board WHERE id NOT IN ({last_to_go})"
        sql.execute(change, (ONE_WRITERS_LINES, KEPT_LINES))

    @writes
    def remove(self, sql: Sql, number: int) -> BoardLine:
        for line in self.lines.within(sql):
            if line.id == number:
                sql.execute("DELETE FROM notice_board WHERE id = ?", [number])
                return line
        raise UserError(f"there is no line {number}: see {program.name()} admin notice-board")
