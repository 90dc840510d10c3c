"""Units from live speech."""
