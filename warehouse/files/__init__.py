"""The files in a warehouse's folder: where they lie, how they are written, and how they are checked."""
