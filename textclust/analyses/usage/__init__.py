"""Usage patterns: latent classes pruned by frequent itemsets (Xu and Recker, 2012)."""
