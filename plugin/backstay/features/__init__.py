"""One folder for each subject. No feature imports another; the three tables beside them join them up."""
