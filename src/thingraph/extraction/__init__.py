"""Texts to documents: words, windows, the network, mentions, entities and relations."""
