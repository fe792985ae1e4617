"""One module for each family of files. `jaxlink.reading` chooses among them by content."""
