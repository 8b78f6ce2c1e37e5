"""Benchmarks and downloads: manifests and fetching."""
