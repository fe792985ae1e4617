"""The commands behind the figures in the docs. Run them from the checkout: `python -m benchmarks.<name>`."""
