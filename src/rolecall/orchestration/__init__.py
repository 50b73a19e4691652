"""What the flows need around them: a Prefect server, quiet logs and a task runner."""
