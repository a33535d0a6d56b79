"""The review page. The browser keeps the file and the decisions; the server keeps nothing."""
