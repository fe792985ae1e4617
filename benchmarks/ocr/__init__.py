"""The speed, the accuracy and the confidences of OCR, on pages whose text is known."""
