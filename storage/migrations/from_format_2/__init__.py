"""The steps of migration 0003. They use plain SQL and JSON, so that later changes to the engine can't alter them."""
