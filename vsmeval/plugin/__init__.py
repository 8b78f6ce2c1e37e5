"""The plugin contracts and their registry. Nothing here knows a built-in by name."""
