"""Reading what a model sent back: its text, its reasoning and its JSON."""
