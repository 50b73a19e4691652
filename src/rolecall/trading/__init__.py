"""The trading pipeline's logic: the account, what a trader is told, and how it decides."""
