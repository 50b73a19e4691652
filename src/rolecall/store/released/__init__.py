"""All that is known of the stores that the releases 8f349c0 and cfc5bb3 wrote.

Each module serves one edge of the store, beyond which there are only today's shapes. What is only
read is adapted as it is read, so a store that cannot be written still opens.

- manifests, for `store/catalog.py`: the steps that bring a manifest up to date.
- secrets, for the same: takes the tokens that they wrote down out of every file, once.
- replies, for `gateway/stored/`: the steps for the reply file, and the keys that they used.
- tables, for `tables/stored_views.py`: their runs' tables, with today's columns.
- sentences, for `tables/notices.py`: the notice behind each sentence that they stored.
"""
