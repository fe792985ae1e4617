"""What a page draws besides its text: lines, shades, tick boxes and combs."""
