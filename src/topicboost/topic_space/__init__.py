"""Fitted topics as plain arrays, and the folding of new documents into them. No scikit-learn."""
