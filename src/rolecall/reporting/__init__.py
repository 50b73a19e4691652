"""The HTML report. Its numbers come from SQL: Python, Jinja and JavaScript only lay them out."""
