"""One function a data set, from a split's name to its rows with the labels it really supports."""
