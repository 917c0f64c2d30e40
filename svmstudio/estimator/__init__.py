"""The SVM as a scikit-learn estimator, which stands in for SVC and NuSVC."""
