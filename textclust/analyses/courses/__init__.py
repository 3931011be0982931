"""Course evaluations and exams: figures, flags, and groups of course-years and trajectories."""
