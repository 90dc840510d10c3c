"""The functions that users call, one for each command. They are imported from `clausula`."""
