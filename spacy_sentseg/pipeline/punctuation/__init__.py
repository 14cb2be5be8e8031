"""`punct_restorer`: the same network, restoring English punctuation."""
