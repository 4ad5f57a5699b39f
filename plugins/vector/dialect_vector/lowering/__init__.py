"""Groups of patterns that rewrite vector ops into simpler ones. Import each from the module of its subject."""
