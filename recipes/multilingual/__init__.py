"""Trains the default model's tagger for languages other than English."""
