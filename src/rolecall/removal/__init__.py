"""`erase` and `prune`: each draws up a plan of what must go, and one routine carries it out."""
