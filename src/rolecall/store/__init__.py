"""The folder that holds a user's results: its paths, shards, manifests, locks and labels."""
