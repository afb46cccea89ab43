"""The menus: one module for each screen, with what leads on from it."""
