"""SSH itself: listening, logging in, and the bytes of each channel."""
