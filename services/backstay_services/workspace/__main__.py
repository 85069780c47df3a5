from ..runtime.server import serve
from .servicer import WorkspaceServicer

if __name__ == "__main__":
    serve("workspace", WorkspaceServicer)
