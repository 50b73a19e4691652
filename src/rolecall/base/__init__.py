"""What every other package stands on: hashes, paths of shipped files, templates, text."""
