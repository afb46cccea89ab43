"""SSH itself: listening, logging in, and the bytes of each channel."""

import warnings

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # on its first import, it warns about ciphers that we never use
    import asyncssh  # noqa: F401
