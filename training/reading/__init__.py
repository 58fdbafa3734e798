"""Fit the models that read replies. `README.md` in this folder gives the steps."""
