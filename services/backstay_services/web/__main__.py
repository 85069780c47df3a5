from ..runtime.server import serve
from .servicer import WebServicer

if __name__ == "__main__":
    serve("web", WebServicer)
