"""One claim for each family of models, with its checks and its standard mistakes."""
