"""Benchmarks: Graphkiln beside its peers, through a real server."""
