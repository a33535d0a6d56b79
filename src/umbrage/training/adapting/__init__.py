"""Teaching a model the rules of one community, from a few of its labelled texts."""
