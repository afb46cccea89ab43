import subprocess
import sys
import warnings

import pytest

from tests.support.real_pty import Pty


@pytest.mark.parametrize("module", ["ttycade", "ttycade.store.database", "ttycade_games.snake"])
def test_a_deprecation_in_our_own_code_fails_the_tests(module):
    with pytest.raises(DeprecationWarning):
        warnings.warn_explicit("going away", DeprecationWarning, "file.py", 1, module)


@pytest.mark.parametrize(("module", "status"), [("ttycade.store.database", 1), ("other", 0)])
def test_it_also_fails_a_program_that_a_test_starts(module, status, home):
    code = f"import warnings; warnings.warn_explicit('', DeprecationWarning, '', 1, '{module}')"
    assert subprocess.call([sys.executable, "-c", code]) == status
    with Pty([sys.executable, "-c", code], home, env={"PYTHONPATH": str(home)}) as terminal:
        assert terminal.wait() == status
