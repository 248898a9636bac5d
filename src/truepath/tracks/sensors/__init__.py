"""Error models: from what each fix says of itself to a measurement in ground metres."""
