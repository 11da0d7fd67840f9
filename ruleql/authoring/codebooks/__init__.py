"""`init --codebook`: a survey's questions, labels and skip logic, fitted to the columns of its data."""
