"""Files in and out: tables, model files and the example tables."""
