"""Running the bot as a process: starting, registering commands, logging, leaving servers and stopping."""
