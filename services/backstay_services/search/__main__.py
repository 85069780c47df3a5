from ..runtime.server import serve
from .servicer import SearchServicer

if __name__ == "__main__":
    serve("search", SearchServicer)
