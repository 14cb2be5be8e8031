"""Training, distillation and export. Needs the `train` extra."""
