"""What a random table or a deck holds, and reading one from text. `engine.draws` draws from them."""
