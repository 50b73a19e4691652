"""Each result of a run, arranged once as a document. `order.py` says which reader gets which."""
