"""The pitch tracker, and the contours that are made from its output."""
