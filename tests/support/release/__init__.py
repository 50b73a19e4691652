"""The release, commit 8f349c0, on record: a store that it wrote and a program written for it."""
