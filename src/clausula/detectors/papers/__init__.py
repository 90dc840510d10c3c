"""The three papers' systems."""
