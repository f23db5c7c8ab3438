"""The real bot process against a loopback stand-in for Discord. docs/performance.md has the figures."""
