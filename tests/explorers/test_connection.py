import asyncio

from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

from fermi_edu.explorers.framework.connection import PromptConnection


def test_only_a_widgets_brief_busy_status_is_kept_from_the_browser(monkeypatch):
    session, sent = Session(), []
    monkeypatch.setattr(
        ZMQChannelsWebsocketConnection, "handle_outgoing_message", lambda _, name, __: sent.append(name)
    )
    causes = {"cell": session.msg("execute_request"), "quick": session.msg("comm_msg"), "slow": session.msg("comm_msg")}

    async def converse():
        connection = PromptConnection(session=session)

        def say(cause, state, kind="status"):
            message = session.msg(kind, {"execution_state": state}, parent=causes[cause])
            connection.handle_outgoing_message(f"{cause} {state}", session.serialize(message, ident=b"topic"))

        say("cell", "busy")
        say("quick", "busy")
        say("slow", "busy")
        say("quick", "picture", "update_display_data")
        say("quick", "idle")
        await asyncio.sleep(0.3)
        say("slow", "idle")

    asyncio.run(converse())
    assert sent == ["cell busy", "quick picture", "quick idle", "slow busy", "slow idle"]
