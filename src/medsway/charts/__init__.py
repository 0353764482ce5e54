"""Patients' charts, and the editor that changes one fact in them."""
