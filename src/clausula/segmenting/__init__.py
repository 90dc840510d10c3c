"""The steps from a caller's input to a result."""
