"""Tables, queries, the journal and migrations. It returns engine values, never rows."""
