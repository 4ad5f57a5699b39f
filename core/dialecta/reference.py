"""Documentation that is made from declarations, for tools that show it."""

from dialecta._cli.reference import operation_reference as operation_reference
