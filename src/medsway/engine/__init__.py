"""Runs tests: dialogues, the journal, scheduling, judges and results. It names no paper."""
