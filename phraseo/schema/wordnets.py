"""Tables for wordnets."""
