"""Defences that change weights, and the probe of what they changed: the `train` extra."""
