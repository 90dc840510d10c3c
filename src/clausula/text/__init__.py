"""What each language does in writing: marks, capitals, spaces, and which language it is."""
