"""Trains the default model's English tagger. The multilingual one shares its network and training loop."""
