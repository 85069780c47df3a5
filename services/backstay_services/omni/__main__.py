from ..runtime.server import serve
from .servicer import OmniServicer

if __name__ == "__main__":
    serve("omni", OmniServicer)
