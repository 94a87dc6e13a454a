"""What every reader needs: lines, cells, headings and numbers."""
