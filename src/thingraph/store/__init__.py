"""Documents to one lasting graph that can be asked questions."""

from thingraph.store.graph_store import Changes, Store
from thingraph.store.things import Fact, Thing

__all__ = ["Changes", "Fact", "Store", "Thing"]
