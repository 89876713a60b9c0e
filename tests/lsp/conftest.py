import shutil
from pathlib import Path

import pytest_asyncio
from editor import Editor
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities
from wine import DRIVE

HEARTH = Path(__file__).parents[2] / "samples" / "hearth"


@pytest_asyncio.fixture
async def unstarted(bsm, on_windows, tmp_path):
    """An editor on an empty folder. `await editor.start()` begins its session."""
    client = await ClientServerConfig(server_command=[str(bsm), "lsp"]).start()
    editor = Editor(client, tmp_path / "my gäme #1", DRIVE if on_windows else "")
    editor.root.mkdir()
    editor.requests = []
    for method in [
        "client/registerCapability",
        "workspace/inlayHint/refresh",
        "workspace/semanticTokens/refresh",
    ]:
        client.feature(method)(lambda params: editor.requests.append(params))

    async def start(capabilities=None, **options):
        capabilities = capabilities or client_capabilities("visual-studio-code")
        editor.server = await client.initialize_session(
            types.InitializeParams(capabilities, root_uri=editor.uri(""), initialization_options=options)
        )
        await editor.settle()

    editor.start = start
    yield editor
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture
async def editor(unstarted):
    """An editor on a copy of the sample game."""
    shutil.copytree(HEARTH, unstarted.root, dirs_exist_ok=True)
    await unstarted.start()
    return unstarted
