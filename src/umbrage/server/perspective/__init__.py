"""The Perspective API's wire format, answered by Umbrage's model."""
