"""The one way to a model: limits, retries, the budget, and a store of every reply."""
