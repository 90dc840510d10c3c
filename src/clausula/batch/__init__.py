"""Many recordings, on every core or on a cluster."""
