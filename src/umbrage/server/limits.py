"""What one request may ask, and how much may wait. docs/server.md states each of these."""

HEAD_BYTES = 65_536
BODY_BYTES = 8_000_000
BATCH_TEXTS = 1_000
# The Perspective API's own limit on a comment, in UTF-8.
COMMENT_BYTES = 20_480

UPLOAD_BYTES = 100_000_000
UPLOAD_ROWS = 200_000
# Room for the verdicts that come with a file when the page asks for a download.
VERDICT_BYTES = 250 * UPLOAD_ROWS
# What a compressed upload may unpack to.
UNPACKED_BYTES = 300_000_000
UPLOADS_AT_ONCE = 4

WAITING_REQUESTS = 256
WAITING_BATCH_CHARACTERS = 8_000_000
SHUTDOWN_SECONDS = 120
