"""Any table of numbers or answers, grouped by the method of your choice."""
