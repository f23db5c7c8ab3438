"""The cards that a whole channel sees. They are drawn from public views, which have no secret field."""
