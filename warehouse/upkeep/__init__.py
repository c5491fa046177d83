"""Looks after snapshots: pins, rolling back, verifying, repairing and collecting."""
