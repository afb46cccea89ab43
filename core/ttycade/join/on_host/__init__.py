"""The end of `ttycade join` that runs on the host."""
