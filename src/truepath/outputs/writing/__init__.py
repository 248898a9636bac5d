"""Files that are written whole or not at all, and tables whose text stays text."""
