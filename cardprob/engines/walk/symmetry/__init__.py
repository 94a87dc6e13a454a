"""Games that only compare their cards for equality."""
