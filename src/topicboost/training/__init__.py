"""What the training of both methods shares: the estimator, stacking, calibration and the size budget."""
