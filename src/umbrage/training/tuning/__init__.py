"""Searching a recipe's settings on validation data."""
