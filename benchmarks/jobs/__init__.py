"""One module a job. Each has `run(bench)`, which yields a Figure for every comparison."""
