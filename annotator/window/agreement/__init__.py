"""The Agreement page: the figures, the sentences behind them, rulings and the standards."""
