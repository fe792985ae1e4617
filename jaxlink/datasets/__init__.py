"""Named data sets, generated forms, and data sets as OCR reads them."""
