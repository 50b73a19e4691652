"""The replay pipeline: markets, the account, what a trader is told, and the permutation tests."""
