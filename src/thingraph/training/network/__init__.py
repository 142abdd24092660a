"""The joint network in torch: one encoder pass, and the heads that read it."""
