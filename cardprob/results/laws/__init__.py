"""How a distribution holds its chances, and the arithmetic on them."""
