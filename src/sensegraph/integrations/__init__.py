"""Thin layers for the libraries that users already have."""
