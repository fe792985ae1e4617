"""Examples, augmentation, losses, the jitted step, the loop, and the run folder."""
