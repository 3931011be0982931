"""Latent class models: `layout` says which model, `fitting` finds it and `model` judges it."""
