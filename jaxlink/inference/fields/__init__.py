"""Named fields: from a document's linked pages and a schema to one record. Nothing here imports JAX."""
