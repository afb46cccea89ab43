"""The screens around a game. Each has a module, and takes the `User` whom it is shown to."""
