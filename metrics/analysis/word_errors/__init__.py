"""Single word errors: their places, their categories, and those that recur or that systems share."""
