"""The folds of the ops that look through one another. Importing a module here declares its rules."""

from dialect_vector.folds import elements, extract, layout, memory, slices
