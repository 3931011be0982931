"""What a report says of latent classes: their fit, profiles, names, predictors and outcomes."""
