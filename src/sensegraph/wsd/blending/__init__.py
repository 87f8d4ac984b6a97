"""Blending (Havasi, Speer and Pustejovsky 2010): many sources in one vector space."""
