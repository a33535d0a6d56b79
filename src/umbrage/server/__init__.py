"""The HTTP server: its own API, a stand-in for the Perspective API, and the review page."""

from umbrage.errors import needs_extra

with needs_extra("serve"):
    from umbrage.server.access import Access, read_keys
    from umbrage.server.app import create_app
    from umbrage.server.running import listen, page_address, run

__all__ = ["Access", "create_app", "listen", "page_address", "read_keys", "run"]
