"""Rewrites that prepare vector code for a machine and do not lower it. Import each from the module of its subject."""
