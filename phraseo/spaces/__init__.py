"""Vector spaces and their nearest neighbours."""
