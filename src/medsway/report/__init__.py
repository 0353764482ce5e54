"""Shows results to people. It draws what tests declare."""
