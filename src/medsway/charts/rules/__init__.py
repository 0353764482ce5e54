"""One module for each kind of fact that the editor can change."""
