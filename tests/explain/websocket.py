"""As much of a WebSocket client (RFC 6455) as talking to a browser on this machine needs."""

import base64
import os
import socket
import struct

from support import PATIENCE

FINAL, TEXT, CLOSE, MASKED = 0x80, 1, 8, 0x80
LENGTH_OF_2_BYTES, LENGTH_OF_8_BYTES = 126, 127


class WebSocket:
    def __init__(self, host, port, path):
        self.socket = socket.create_connection((host, port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        key = base64.b64encode(os.urandom(16)).decode()
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        if b" 101 " not in (status := self.stream.readline()):
            raise ConnectionError(status)
        while self.stream.readline().strip():
            pass

    def send(self, message):
        if len(message) < LENGTH_OF_2_BYTES:
            length = struct.pack("!B", MASKED | len(message))
        elif len(message) < 1 << 16:
            length = struct.pack("!BH", MASKED | LENGTH_OF_2_BYTES, len(message))
        else:
            length = struct.pack("!BQ", MASKED | LENGTH_OF_8_BYTES, len(message))
        mask = os.urandom(4)
        masked = bytes(byte ^ mask[i % 4] for i, byte in enumerate(message))
        self.socket.sendall(bytes([FINAL | TEXT]) + length + mask + masked)

    def receive(self):
        kind, length = self.stream.read(2)
        if kind == FINAL | CLOSE:
            raise ConnectionError("the browser closed the connection")
        if length >= LENGTH_OF_2_BYTES:
            length = int.from_bytes(self.stream.read(2 if length == LENGTH_OF_2_BYTES else 8))
        return self.stream.read(length) + (b"" if kind & FINAL else self.receive())

    def close(self):
        self.stream.close()
        self.socket.close()
