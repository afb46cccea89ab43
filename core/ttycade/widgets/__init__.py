"""Menus, lists, dialogs and the like. They know nothing of games or players."""
