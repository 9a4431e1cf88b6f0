"""Headless browsers behind one interface. Each class in BROWSERS starts one and keeps it off the network."""

import atexit
import base64
import json
import os
import select
import subprocess
import tempfile
from pathlib import Path

from support import PATIENCE, wait_until
from websocket import WebSocket

# Each key's code in Chromium's protocol, and its character in WebDriver.
KEYS = {
    "Tab": (9, "\ue004"),
    "Enter": (13, "\ue006"),
    "Escape": (27, "\ue00c"),
    "PageUp": (33, "\ue00e"),
    "PageDown": (34, "\ue00f"),
    "End": (35, "\ue010"),
    "Home": (36, "\ue011"),
    "ArrowLeft": (37, "\ue012"),
    "ArrowRight": (39, "\ue014"),
}


class Browser:
    """A subclass gives: send, receive, note_event, load, run, enter_frame, mouse, key, capture and quit."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.count = 0
        self.errors = []  # that scripts have thrown since the page was opened

    def close(self):
        self.quit()
        self.profile.cleanup()

    def call(self, method, **parameters):
        self.count += 1
        self.send({"id": self.count, "method": method, "params": parameters})
        while (reply := json.loads(self.receive())).get("id") != self.count:
            self.note_event(reply.get("method"), reply.get("params"))
        if "error" in reply or "exceptionDetails" in reply["result"]:
            raise RuntimeError(reply)
        return reply["result"]

    def open(self, path, width=1280, height=900, scale=1):
        self.errors.clear()
        self.load(path.resolve().as_uri(), width, height, scale)
        self.settle()

    def evaluate(self, expression):
        """Its value as JSON has it. A promise is awaited."""
        return json.loads(self.run(f"(async () => JSON.stringify(await ({expression}) ?? null))()"))

    def settle(self):
        """Waits until the page has drawn what it was about to."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def boxes(self, selector):
        return self.evaluate(f"{displayed(selector)}.map(e => e.getBoundingClientRect())")

    def texts(self, selector):
        return self.evaluate(f"{displayed(selector)}.map(e => e.innerText)")

    def centre_of(self, selector):
        """Of the first match, after scrolling to it if need be."""
        self.evaluate(f"{displayed(selector)}[0].scrollIntoView({{block: 'nearest'}})")
        box = self.boxes(selector)[0]
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def point_at(self, selector, click=False):
        place = self.centre_of(selector)
        for action in ("move", "down", "up") if click else ("move",):
            self.mouse(action, *place)
        self.settle()

    def drag(self, selector, right):
        x, y = self.centre_of(selector)
        for action, offset in (
            ("move", 0),
            ("down", 0),
            ("drag", right // 2),
            ("drag", right),
            ("up", right),
        ):
            self.mouse(action, x + offset, y)
        self.settle()

    def press(self, *keys):
        """Each is a character or is named in KEYS."""
        for key in keys:
            self.key(key)
        self.settle()

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.capture()))


def displayed(selector):
    return f"[...document.querySelectorAll({json.dumps(selector)})].filter(e => e.checkVisibility())"


class Chromium(Browser):
    """Driven through the DevTools protocol, on the pipes that it expects as descriptors 3 and 4."""

    FLAGS = (
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--disable-features=IsolateSandboxedIframes",  # so that one session reaches every frame
        "--remote-debugging-pipe",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    )

    def __init__(self):
        super().__init__()
        shell = 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        self.process = subprocess.Popen(
            ["sh", "-c", shell, "sh", *self.FLAGS, f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.received, self.session, self.frame = b"", {}, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def quit(self):
        self.process.stdin.close()
        self.process.wait(PATIENCE)
        self.process.stdout.close()

    def send(self, message):
        self.process.stdin.write(json.dumps(message | self.session).encode() + b"\0")

    def receive(self):
        while b"\0" not in self.received:
            ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            if not ready or not (more := os.read(self.process.stdout.fileno(), 1 << 20)):
                raise RuntimeError("Chromium does not answer")
            self.received += more
        message, self.received = self.received.split(b"\0", 1)
        return message

    def note_event(self, method, parameters):
        if method == "Runtime.exceptionThrown":
            self.errors.append(parameters["exceptionDetails"])

    def load(self, address, width, height, scale):
        self.frame = {}
        size = {"width": width, "height": height, "deviceScaleFactor": scale}
        self.call("Emulation.setDeviceMetricsOverride", **size, mobile=False)
        self.call("Page.navigate", url=address)
        wait_until(lambda: self.run("document.readyState == 'complete' && location.href") == address)

    def run(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, **self.frame)
        return reply["result"].get("value")

    def enter_frame(self, index):
        """Until the next `open`, expressions and selectors are of this frame. The mouse does not follow."""
        frame = self.call("Page.getFrameTree")["frameTree"]["childFrames"][index]["frame"]["id"]
        self.frame = {"contextId": self.call("Page.createIsolatedWorld", frameId=frame)["executionContextId"]}

    def mouse(self, action, x, y):
        kind = {"down": "mousePressed", "up": "mouseReleased"}.get(action, "mouseMoved")
        button = {} if action == "move" else {"button": "left", "clickCount": 1}
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **button)

    def key(self, key):
        code = KEYS[key][0] if key in KEYS else 0
        text = "\r" if key == "Enter" else "" if code else key
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code, text=text)

    def capture(self):
        return self.call("Page.captureScreenshot")["data"]


class Firefox(Browser):
    """Driven through WebDriver BiDi, which itself turns off updates, telemetry and most other services."""

    PREFERENCES = {
        "network.dns.disabled": True,
        "network.trr.mode": 5,  # no DNS over HTTPS
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "dom.push.connection.enabled": False,
        "browser.region.network.url": "",
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "focusmanager.testmode": True,
    }

    def __init__(self):
        super().__init__()
        folder = Path(self.profile.name)
        (folder / "user.js").write_text(
            "".join(
                f'user_pref("{name}", {json.dumps(value)});\n' for name, value in self.PREFERENCES.items()
            )
        )
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port=0"],
            env=os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        atexit.register(self.process.terminate)  # unlike Chromium, it would outlive a test that crashed
        server = wait_until(lambda: self.read_server(folder / "WebDriverBiDiServer.json"))
        self.socket = WebSocket(server["ws_host"], server["ws_port"], "/session")
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.page = self.frame = self.call("browsingContext.create", type="tab")["context"]

    def read_server(self, path):
        if self.process.poll() is not None:
            raise RuntimeError("Firefox did not start")
        try:
            return json.loads(path.read_text())
        except (FileNotFoundError, json.JSONDecodeError):
            return None

    def quit(self):
        self.socket.close()
        self.process.terminate()
        self.process.wait(PATIENCE)

    def send(self, message):
        self.socket.send(json.dumps(message).encode())

    def receive(self):
        return self.socket.receive()

    def note_event(self, method, parameters):
        if (
            method == "log.entryAdded"
            and parameters["type"] == "javascript"
            and parameters["level"] == "error"
        ):
            self.errors.append(parameters["text"])

    def load(self, address, width, height, scale):
        self.frame = self.page
        viewport = {"width": width, "height": height}
        self.call("browsingContext.setViewport", context=self.page, viewport=viewport, devicePixelRatio=scale)
        self.call("browsingContext.navigate", context=self.page, url=address, wait="complete")

    def run(self, expression):
        reply = self.call(
            "script.evaluate", expression=expression, target={"context": self.frame}, awaitPromise=True
        )
        return reply["result"].get("value")

    def enter_frame(self, index):
        (page,) = self.call("browsingContext.getTree", root=self.page)["contexts"]
        self.frame = page["children"][index]["context"]

    def perform(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.call("input.performActions", context=self.page, actions=[source])

    def mouse(self, action, x, y):
        kind = {"down": "pointerDown", "up": "pointerUp"}.get(action, "pointerMove")
        self.perform("pointer", {"type": kind, "x": x, "y": y, "button": 0})

    def key(self, key):
        value = KEYS[key][1] if key in KEYS else key
        self.perform("key", {"type": "keyDown", "value": value}, {"type": "keyUp", "value": value})

    def capture(self):
        return self.call("browsingContext.captureScreenshot", context=self.page)["data"]


BROWSERS = (Chromium, Firefox)
