"""Time vsmeval beside its peers: `python -m benchmarks --help`."""
