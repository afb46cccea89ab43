"""The arcade: scenes show and take keys, flows lead from scene to scene."""
