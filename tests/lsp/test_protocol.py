"""What no well-behaved client would send, as raw bytes."""

import json
import re
import subprocess

import pytest


def framed(body):
    body = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0", **body}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


START = framed({"id": "start", "method": "initialize", "params": {"capabilities": {}}})
END = framed({"id": "end", "method": "shutdown"}) + framed({"method": "exit"})


def talk(bsm, stream):
    done = subprocess.run([bsm, "lsp"], input=stream, capture_output=True, timeout=120)
    return done.returncode, [
        json.loads(body) for body in re.split(rb"Content-Length: \d+\r\n\r\n", done.stdout)[1:]
    ]


def errors(messages):
    return [(message["id"], message["error"]["code"]) for message in messages if "error" in message]


def opening(uri, text):
    document = {"uri": uri, "languageId": "bsm", "version": 1, "text": text}
    return framed({"method": "textDocument/didOpen", "params": {"textDocument": document}})


def hovering(position):
    params = {"textDocument": {"uri": "untitled:1"}, "position": position}
    return opening("untitled:1", "a = b") + framed(
        {"id": 1, "method": "textDocument/hover", "params": params}
    )


MALFORMED = {
    "not JSON": (framed(b"{oops"), [(None, -32700)]),
    "not UTF-8": (framed(b"\xff\xfe"), [(None, -32700)]),
    "no length": (b"Content-Type: text\r\n\r\n{}", [(None, -32700)]),
    "negative length": (b"Content-Length: -1\r\n\r\n{}", [(None, -32700)]),
    "huge length": (b"Content-Length: 99999999999\r\n\r\n{}", [(None, -32700)]),
    "short length": (b'Content-Length: 3\r\n\r\n{"id": 1}', [(None, -32700)]),
    "not an object": (framed(b"5"), [(None, -32600)]),
    "deep": (framed(b"[" * 500_000 + b"]" * 500_000), [(None, -32600)]),
    "no method": (framed({"id": 1}), [(1, -32600)]),
    "odd id": (framed({"id": [], "method": "shutdown"}), [(None, -32600)]),
    "unknown method": (framed({"id": 1, "method": "nope"}), [(1, -32601)]),
    "unknown notification": (framed({"method": "nope"}), []),
    "no params": (framed({"id": 1, "method": "textDocument/hover"}), [(1, -32602)]),
    "notification without params": (framed({"method": "textDocument/didOpen"}), []),
    "negative position": (hovering({"line": -1, "character": 0}), [(1, -32602)]),
    "position past the end": (hovering({"line": 2**40, "character": 9}), []),
    "initialized twice": (START, [("start", -32600)]),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_message_gets_an_error_and_the_server_goes_on(bsm, name):
    stream, expected = MALFORMED[name]
    code, messages = talk(bsm, START + stream + END)
    assert (code, errors(messages)) == (0, expected)


def test_leaving_without_a_shutdown_is_an_error(bsm):
    assert talk(bsm, START)[0] == 1
    assert talk(bsm, START + framed({"method": "exit"}))[0] == 1
    assert errors(talk(bsm, END)[1]) == [("end", -32002)]


@pytest.mark.parametrize("uri", ["file:///c%3A/My%20Mods/a.txt", "file:///C:/a.txt", "untitled:Untitled-1"])
def test_diagnostics_come_under_the_uri_that_the_editor_used(bsm, uri):
    _, messages = talk(bsm, START + opening(uri, "a = {") + END)
    [report] = [message["params"] for message in messages if "params" in message]
    assert (report["uri"], report["version"], report["diagnostics"][0]["code"]) == (uri, 1, "syntax")


@pytest.mark.parametrize(
    ("written", "units"),
    [
        (rb"\ud83d", 1),
        (rb"\ude00\uD83D", 2),
        (b"\xed\xa0\xbd", 1),
        (rb"\ud83d\ud83d\ude00", 3),
        (rb"\\ud83d", 6),
    ],
)
def test_half_a_surrogate_pair_counts_as_one_character(bsm, written, units):
    body = opening("untitled:1", 'a = "HALF " b = {').split(b"\r\n\r\n")[1]
    _, messages = talk(bsm, START + framed(body.replace(b"HALF", written)) + END)
    [[found]] = [message["params"]["diagnostics"] for message in messages if "params" in message]
    assert found["range"]["start"]["character"] == len('a = " " b = ') + units


def test_a_cancellation_overtakes_the_requests_that_wait(bsm, tmp_path):
    uri = (tmp_path / "a.bsm").as_uri()

    def request(number):
        params = {"textDocument": {"uri": uri}}
        return framed({"id": number, "method": "textDocument/semanticTokens/full", "params": params})

    # Replies fill the pipe, which holds the server back until all that follows has been read.
    stream = START + opening(uri, "a = 1\n" * 50_000) + request(1) + request(2) + request(3)
    stream += framed({"method": "$/cancelRequest", "params": {"id": 2}}) + framed(
        b"{%s}" % (b" " * 1_000_000)
    )
    with subprocess.Popen([bsm, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(stream)
        replies, _ = server.communicate(END)
    messages = [json.loads(body) for body in re.split(rb"Content-Length: \d+\r\n\r\n", replies)[1:]]
    assert errors(messages) == [(2, -32800), (None, -32600)]
