"""Files of counts, by outcome."""
