"""The transform ops of loops and conditionals. Each module is that of an extension."""
