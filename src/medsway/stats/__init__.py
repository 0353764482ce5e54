"""Intervals and tests over whole cases."""
