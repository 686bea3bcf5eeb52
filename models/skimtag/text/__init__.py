"""Sentences, words, language and tags."""
