import wave
from array import array
from dataclasses import replace
from itertools import pairwise

import pytest

from ttycade import Moment, Tune
from ttycade.engine import catalog
from ttycade.sound import synth
from ttycade.sound.tunes import EFFECTS, TITLE, effect_for

TUNES = {"title": TITLE} | {game: catalog.find(game).music for game in ("tetris", "snake", "2048")}


def rendered(score, folder):
    synth.write_wav(score, folder / "out.wav")
    with wave.open(str(folder / "out.wav")) as file:
        assert (file.getnchannels(), file.getframerate()) == (1, synth.RATE)
        return array("h", file.readframes(file.getnframes()))


@pytest.mark.parametrize(("note", "hertz"), [("A4", 440), ("C#5", 554), ("E3", 165)])
def test_a_note_has_its_pitch_and_length(note, hertz, tmp_path):
    samples = rendered(Tune(500, f"{note}:2"), tmp_path)
    assert len(samples) == synth.RATE
    assert sum(one < 0 <= other for one, other in pairwise(samples)) == pytest.approx(hertz, abs=2)


def test_a_rest_is_silent(tmp_path):
    assert set(rendered(Tune(100, "-"), tmp_path)) == {0}


@pytest.mark.parametrize("name", TUNES)
def test_the_voices_of_a_tune_keep_in_step(name):
    melody, bass = (
        [sum(steps for _, steps in synth.notes(bar)) for bar in voice.split("|") if bar.strip()]
        for voice in (TUNES[name].melody, TUNES[name].bass)
    )
    assert bass in (melody, [sum(melody)])  # a generated bass line has no bars
    assert len(set(melody)) == 1


@pytest.mark.parametrize("score", [TUNES["tetris"], *EFFECTS.values()], ids=["tetris", *EFFECTS])
def test_sound_is_quiet_and_has_no_click_at_either_end(score, tmp_path):
    samples = rendered(score, tmp_path)
    assert 0.03 < max(map(abs, samples)) / synth.FULL_SCALE < 0.35
    assert max(abs(samples[0]), abs(samples[-1])) < 50


def test_a_game_has_its_own_sounds_or_none_or_else_the_arcades():
    boom, ping = Tune(50, "C2"), Tune(50, "C6")
    spec = replace(catalog.find("2048"), sounds={"Boom": boom, "score": ping, "over": None})
    causes = [Moment(0, "score", "Boom"), Moment(0, "score", "+4"), "over", Moment(0, "step")]
    assert [effect_for(cause, spec) for cause in causes] == [boom, ping, None, EFFECTS["step"]]
