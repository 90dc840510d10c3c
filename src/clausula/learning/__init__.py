"""General learners, which know nothing about speech."""
