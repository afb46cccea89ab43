"""config.toml, and the settings that it holds."""
