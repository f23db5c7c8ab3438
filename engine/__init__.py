"""The rules: values in, values out. Dice are passed in; there is no I/O, Discord or SQL."""
