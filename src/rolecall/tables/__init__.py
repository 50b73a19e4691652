"""The result tables: building them from sql/, and reading them."""
