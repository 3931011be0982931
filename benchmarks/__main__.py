"""Reruns the comparisons: `python -m benchmarks`, or `python -m benchmarks courses usage`."""

import subprocess
import sys

ALL = (
    "courses",
    "comments",
    "interviews",
    "names",
    "usage",
    "latent",
    "scoring",
    "classrooms",
    "competency",
    "claims",
    "interfaces",
    "large",
)

for name in sys.argv[1:] or ALL:
    print(f"\n## {name}\n\n| Measure | textclust | Peer | Target |\n|---|---|---|---|", flush=True)
    # In a process of its own, so that no benchmark warms or crowds the next.
    script = f"from benchmarks.{name} import main; main()"
    subprocess.run([sys.executable, "-c", script], check=True)
