"""Fit the model that picks the line that states a failure."""
