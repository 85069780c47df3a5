from ..runtime.server import serve
from .servicer import MemoryServicer

if __name__ == "__main__":
    serve("memory", MemoryServicer)
