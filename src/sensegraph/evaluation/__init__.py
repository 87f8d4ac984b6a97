"""Scoring answers against gold keys."""
