"""What a page already says: its markup, its lines and its damage. `stage.lay_out` finds it all."""
