"""Slow, plain answers that share no code with the product."""
