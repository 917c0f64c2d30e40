"""Why a model gives a row its score: Shapley values by column, and partial dependence."""
