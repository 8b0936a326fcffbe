"""The link between the formulas in spec/ and the statements that implement them."""
