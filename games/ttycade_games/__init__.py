"""The games that come with ttycade. They use only its public API, like any plugin."""
