"""The commands that are made from the table of operations."""
