"""The main menu, and the screens that it leads to. Each module has a `show(user)`."""
