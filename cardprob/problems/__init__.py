"""The forms in which a question is stated, each with its plain definition."""
