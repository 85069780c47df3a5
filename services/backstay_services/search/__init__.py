"""Hybrid code search with semble's chunker, tokenizer and ranking."""
