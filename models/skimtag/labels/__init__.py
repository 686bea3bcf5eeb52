"""The reader that labels a document, and its training."""
