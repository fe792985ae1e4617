"""Pages with known tick boxes, and the training of the network that finds them."""
