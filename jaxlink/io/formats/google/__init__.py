"""The JSON of Google's Document AI and Cloud Vision."""
