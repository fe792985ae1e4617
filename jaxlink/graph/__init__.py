"""Pages as padded `jraph.GraphsTuple`s: `nodes.encode`, then `packing.pack`, then `edges.connect`."""
