"""One screen each. They know nothing of each other."""
