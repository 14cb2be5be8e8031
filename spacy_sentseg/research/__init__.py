"""How the models are built and measured. Only the `sentseg` command imports it, and lazily."""
