from tests.benchmarks import kill_rounds


def test_kill_9_in_play_and_in_each_kind_of_saving_loses_nothing(home):
    rounds = len(kill_rounds.LAST_KEYS)
    assert kill_rounds.run(home, rounds)["rounds"] == rounds
