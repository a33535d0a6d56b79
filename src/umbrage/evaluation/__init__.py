"""How good a model is: metrics, comparisons and pages that show them."""
