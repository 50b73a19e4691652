from rolecall.cli.reporting import print_summary

__all__ = ["print_summary"]
