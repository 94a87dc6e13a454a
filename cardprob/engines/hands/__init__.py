"""The engine for deals: it lists the hands, or folds them a group of cards at a time."""
