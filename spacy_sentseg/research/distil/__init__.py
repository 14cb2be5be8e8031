"""Train the teacher, and distil the bundled models from it."""
