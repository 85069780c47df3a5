"""What runners load to write a report. This folder is on their path."""
