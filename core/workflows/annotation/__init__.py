"""Drawing blocks, collecting judgments, and deriving standards from them."""
