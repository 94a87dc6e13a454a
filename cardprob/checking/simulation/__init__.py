"""Playing random shuffles."""
