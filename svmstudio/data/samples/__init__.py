"""Generated samples with the distributions behind them, and real ones."""
