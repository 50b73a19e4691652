"""From a config file to a run: every file read, every model looked up, no model asked."""
