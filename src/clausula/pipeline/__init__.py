"""Training and scoring models on labelled speech."""
