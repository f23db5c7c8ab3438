"""The order of a fight, an attack's stages, and NPCs."""
