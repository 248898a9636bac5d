"""Where an animal will be in the long run (its home range), and where it passed (its occurrence)."""
