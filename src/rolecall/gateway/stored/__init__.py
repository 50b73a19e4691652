"""The store of every reply that was paid for."""
