"""The two scikit-learn classifiers."""
