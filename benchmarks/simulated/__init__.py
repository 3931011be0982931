"""Made-up data with known groups, for the examples, the tests and the benchmarks."""
