"""Dice: parsing their notation, rolling them, finding their exact odds, and testing their fairness.

`reading` parses what players type, and `grammar` a game file's formulas. Both give a `tree`. `rolling` rolls a tree
into a record from `rolls`, `display` describes that record, and `odds` gives the chance of each total.
"""
