"""`jaxlink serve`: the commands over HTTP. This process never parses a document; its workers do."""
