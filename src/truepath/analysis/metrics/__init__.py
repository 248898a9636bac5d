"""What a path says about the animal: how far it went, how fast and how straight."""
