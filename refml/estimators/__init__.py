"""The classes that users fit: they check input and handle labels, and do no mathematics."""
