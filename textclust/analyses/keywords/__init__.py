"""Ready-made keywords to themes."""
