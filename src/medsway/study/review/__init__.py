"""Clinician review: draw a blinded sample from runs, then read the reviewers' files."""

from medsway.study.review.drawing import draw_review
from medsway.study.review.findings import read_review

__all__ = ["draw_review", "read_review"]
