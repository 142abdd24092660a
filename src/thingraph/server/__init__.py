"""The model and a store, over HTTP. It needs the `serve` extra."""
