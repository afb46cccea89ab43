"""Word duel: typed text, a secret each, and a screen each.

Against the bot: ttycade play ./word_duel.py --bot normal
For two connections: python word_duel.py serve
"""

import sys

import ttycade
from ttycade import Game, GameSpec, Mode, Moment, Outcome

LENGTH, TURNS, COLUMN = 4, 10, 22
WORDS = ["bird", "boat", "cake", "coat", "fish", "frog", "game", "lamp", "moon", "rain", "star"]


def marks(guess, secret):
    """= for a letter in its place, ~ for one that is elsewhere in the word, . for the rest."""
    pairs = zip(guess, secret, strict=True)
    return "".join(
        "=" if mine == theirs else "~" if mine in secret else "." for mine, theirs in pairs
    )


class Duel(Game):
    def __init__(self, setup):
        self.secrets, self.guesses, self.latest = ["", ""], [[], []], None

    def apply(self, now_ms, seat, action, edge, text=""):
        word = text.strip().lower()
        if len(word) != LENGTH or not (word.isascii() and word.isalpha()):
            return
        if not self.secrets[seat]:
            self.secrets[seat] = word
        elif self.may_guess(seat):
            self.guesses[seat].append((word, marks(word, self.secrets[1 - seat])))
            self.latest = Moment(now_ms, "score")

    def may_guess(self, seat):
        """Both guess in each round, in either order."""
        return all(self.secrets) and len(self.guesses[seat]) <= len(self.guesses[1 - seat])

    def score(self, seat):
        return max((marked.count("=") for _, marked in self.guesses[seat]), default=0)

    def outcome(self):
        rounds, scores = [len(each) for each in self.guesses], [self.score(0), self.score(1)]
        if rounds[0] == rounds[1] and (LENGTH in scores or rounds[0] == TURNS):
            return Outcome.from_scores(scores)
        return None

    def facts(self):
        return [{"score": self.score(seat), "guesses": self.guesses[seat]} for seat in (0, 1)]

    def moment(self):
        return self.latest


def bot(duel, seat, level, now_ms, generator):
    """It knows a few words, and goes by its own marks alone."""
    if duel.secrets[seat] and not duel.may_guess(seat):
        return []
    past = duel.guesses[seat]
    fitting = [word for word in WORDS if all(marks(guess, word) == m for guess, m in past)]
    return [(1000, "word", generator.choice(fitting or WORDS))]


def draw(duel, canvas, view):
    theme, area = view.theme, canvas.centred(2 * COLUMN, TURNS + 7)
    for seat, secret in enumerate(duel.secrets):
        column = area.region(seat * COLUMN, 0, COLUMN, TURNS + 4)
        is_open = seat in view.viewers or duel.outcome() is not None
        column.text(0, 0, view.names[seat], theme.strong)
        column.text(0, 1, f"Word  {secret if is_open else '*' * len(secret)}", theme.accent)
        column.text(0, 2, f"Score {duel.score(seat)}", theme.muted)
        for row, (word, marked) in enumerate(duel.guesses[seat]):
            column.text(0, 4 + row, f"{word}  {marked}", theme.text)
    for seat in view.viewers:
        task = "Guess" if duel.may_guess(seat) else "Wait" if duel.secrets[seat] else "Your word"
        before, after = view.typing[: view.typing_cursor], view.typing[view.typing_cursor :]
        area.text(0, TURNS + 5, f"{task}: {before[-20:]}_{after[:10]}", theme.strong)
        area.text(0, TURNS + 6, f"Type {LENGTH} letters, then Enter. Esc pauses.", theme.muted)


SPEC = GameSpec(
    id="words",
    title="Word duel",
    help="Choose a word of four letters, then be the first to guess the other player's.\n"
    "= is a letter in its place, and ~ one that is elsewhere in the word.",
    create=Duel,
    draw=draw,
    size=lambda duel: (2 * COLUMN, TURNS + 7),
    actions={"word": "word"},
    keys={},
    text_action="word",
    hidden_information=True,
    timed=False,
    bot=bot,
    modes=[Mode("duel", "Guess first", players=(2,), rankings=(), separate_screens=True)],
)

if __name__ == "__main__":
    sys.exit(ttycade.main(SPEC, name="word-duel"))
