"""A headless chromium, driven by the DevTools protocol over a pair of pipes."""

import base64
import contextlib
import json
import subprocess
from itertools import count

from tests.support.hosting import until
from tests.support.programs import need

FLAGS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run"),
    *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"),
    "--remote-debugging-pipe",  # it reads descriptor 3, and writes to 4
)


class Browser:
    def __init__(self, process):
        self._process, self._numbers, self._unread, self._tab = process, count(1), b"", {}
        self.events = []
        target = self.ask("Target.createTarget", url="about:blank")
        self._tab = self.ask("Target.attachToTarget", **target, flatten=True)
        for domain in ("Network", "Runtime", "Log"):
            self.ask(f"{domain}.enable")

    def ask(self, method, **params):
        request = {"id": next(self._numbers), "method": method, "params": params, **self._tab}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self._read()).get("id") != request["id"]:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def _read(self):
        while b"\0" not in self._unread:
            data = self._process.stdout.read(1 << 16)
            assert data, "chromium has ended"
            self._unread += data
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def open(self, path, width, height):
        size = {"width": width, "height": height, "mobile": width < 600, "deviceScaleFactor": 2}
        self.ask("Emulation.setDeviceMetricsOverride", **size)
        self.ask("Page.navigate", url=path.as_uri())
        self.until(f"location.href == '{path.as_uri()}' && document.readyState == 'complete'")

    def value(self, expression):
        answer = self.ask("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def until(self, expression):
        until(lambda: self.value(expression))

    def click(self, selector, across=0.5):
        """With the mouse, that far across the element."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.value(f"{element}.scrollIntoView({{block: 'nearest'}})")
        box = self.value(f"{element}.getBoundingClientRect().toJSON()")
        at = {"x": box["x"] + box["width"] * across, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.ask("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

    def picture(self):
        return base64.b64decode(self.ask("Page.captureScreenshot")["data"])

    def told(self, method):
        return [event["params"] for event in self.events if event["method"] == method]


@contextlib.contextmanager
def open_browser(profile):
    command = [need("chromium"), *FLAGS, f"--user-data-dir={profile}"]
    with subprocess.Popen(
        ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    ) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
