"""What leaves the application: model files, predictions, exports and code."""
