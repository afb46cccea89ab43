import warnings

import pytest


@pytest.mark.parametrize("module", ["ttycade", "ttycade.store.database", "ttycade_games.snake"])
def test_a_deprecation_in_our_own_code_fails_the_tests(module):
    with pytest.raises(DeprecationWarning):
        warnings.warn_explicit("going away", DeprecationWarning, "file.py", 1, module)
