"""Both of jaxlink's models in PyTorch, fed by jaxlink's graphs and scored by its scorer."""
