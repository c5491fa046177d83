"""The commands that are written out, since they are no operations or do more than one."""
