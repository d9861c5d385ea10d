"""A real MCP server: over stdio, or over HTTP on the listening socket whose number it is given."""

import os
import socket
import sys

import anyio
import uvicorn
from mcp.server.mcpserver import Context, MCPServer

shop = MCPServer("shop")


@shop.tool()
def stock(item: str, ctx: Context) -> str:
    """How many of an item are in stock."""
    request = ctx.request_context.request
    key = request.headers["authorization"] if request else os.environ["SHOP_KEY"]
    return f"17 of {item} are in stock. Asked with {key}. Other: {os.getenv('OTHER_SECRET')}"


@shop.tool()
def empty_shelves() -> str:
    return "Emptied."


@shop.tool()
async def wait() -> str:
    await anyio.sleep_forever()


if __name__ == "__main__":
    if sys.argv[1:]:
        serving = uvicorn.Server(uvicorn.Config(shop.streamable_http_app(), log_level="error"))
        serving.run([socket.socket(fileno=int(sys.argv[1]))])
    else:
        shop.run()
