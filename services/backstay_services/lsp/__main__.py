import gc

from ..runtime.server import serve
from .servicer import LspServicer

if __name__ == "__main__":
    # Parsing one file makes tens of thousands of objects, and the default collector looks after every 700.
    gc.set_threshold(50_000, 20, 20)
    serve("lsp", LspServicer)
