"""How the bundled models learn: a large teacher labels much text, and a small student copies it."""
