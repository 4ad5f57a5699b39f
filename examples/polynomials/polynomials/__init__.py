"""A compiler for polynomials. Its contexts and its command see only what its site initializers register."""

from dialecta.plugins import Site

site = Site(__name__)
Context = site.Context
