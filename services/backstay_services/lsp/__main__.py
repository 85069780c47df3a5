from ..runtime.server import serve
from .servicer import LspServicer

if __name__ == "__main__":
    serve("lsp", LspServicer)
