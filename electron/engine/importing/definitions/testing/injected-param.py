from fastmcp import FastMCP
from fastmcp.dependencies import Depends

server = FastMCP('library')


def open_store():
    return {}


@server.tool
def count_books(shelf: str, store: dict = Depends(open_store)) -> int:  # noqa: B008
    return len(store)
