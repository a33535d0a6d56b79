"""The scan: rows from files or a pipe, with verdicts added, to a file or a pipe."""
