"""Python runs this at start-up in every process that a test starts.

PYTHONWARNINGS cannot do it, since it takes a module's whole name and not a pattern.
"""

import warnings

warnings.filterwarnings("error", category=DeprecationWarning, module="ttycade")
