import gc

from ..runtime.server import serve

if __name__ == "__main__":
    # Imported here, as every spawned worker runs the top of this module again.
    from .servicer import GraphServicer

    # A graph is millions of small objects without cycles, which the default collector would walk again and again.
    gc.set_threshold(100_000, 50, 100)
    serve("graph", GraphServicer)
