"""Made-up business papers with known contents, to choose between models: `python -m benchmarks.papers OUT`.

They share nothing with the generator of training pages, and no model may learn from them. `truth.js` says how each
page in `pages/` marks its contents.
"""
