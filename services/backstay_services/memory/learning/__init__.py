"""L1 to L3: a model turns conversations into facts, and facts into scenarios and a persona, in the background."""
