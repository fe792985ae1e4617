"""Many files in, a result for each out: on this machine or on a Ray cluster, and into a folder that remembers."""
