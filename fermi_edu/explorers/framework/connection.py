"""A connection from JupyterLab's server to the browser that puts nothing ahead of an explorer's next picture."""

import asyncio
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

SERVER_OPTION = f"--ServerApp.kernel_websocket_connection_class={__name__}.PromptConnection"
_WORTH_SHOWING = 0.2  # seconds of work on a widget's message


class PromptConnection(ZMQChannelsWebsocketConnection):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._unsaid: dict[str, asyncio.TimerHandle] = {}

    def connect(self) -> Any:
        """Turns off Nagle's algorithm, which on Linux adds 40 ms to each redraw while a slider is being dragged."""
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def handle_outgoing_message(self, stream: Any, outgoing_msg: list[Any]) -> None:
        """Says that a widget has made the kernel busy only if that lasts. The indicator takes a frame to repaint."""
        send = super().handle_outgoing_message
        parts = self.session.feed_identities(outgoing_msg)[1][1:]
        if self.get_part("header", None, parts)["msg_type"] == "status":
            cause = self.get_part("parent_header", None, parts)
            if cause.get("msg_type") == "comm_msg":
                if self.get_part("content", None, parts)["execution_state"] == "busy":
                    later = asyncio.get_running_loop().call_later(_WORTH_SHOWING, send, stream, outgoing_msg)
                    self._unsaid[cause["msg_id"]] = later
                    return
                if cause["msg_id"] in self._unsaid:
                    self._unsaid.pop(cause["msg_id"]).cancel()
        send(stream, outgoing_msg)
