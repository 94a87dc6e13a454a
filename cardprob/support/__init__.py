"""What any part may need: errors, checks of input, budgets and progress, parallel work, files."""
