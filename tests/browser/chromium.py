"""Drives headless Chromium with a real pointer and keyboard, through the DevTools protocol."""

import base64
import json
import os
import select
import shutil
import subprocess
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost",
    "--remote-debugging-pipe",
]
KEY_CODES = {
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    "End": 35,
    "ArrowLeft": 37,
    "ArrowRight": 39,
    "ArrowDown": 40,
}
PATIENCE_SECONDS = 120


class Chromium:
    """One tab. `events` holds what the browser has reported since the page was opened."""

    def __init__(self, folder: Path) -> None:
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        if not program:
            raise SystemExit("no browser: install the package chromium, or set CHROMIUM")
        flags = [*FLAGS, f"--user-data-dir={folder / 'profile'}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # it will not start as root otherwise
        self.log = folder / "chromium.log"
        with self.log.open("wb") as log:
            # Chromium reads commands from descriptor 3, and answers on 4.
            self.process = subprocess.Popen(
                ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program, *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        self.unread = b""
        self.last_id = 0
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=tab, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self) -> None:
        self.process.communicate(timeout=PATIENCE_SECONDS)  # it quits when its pipe closes

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        while b"\0" not in self.unread:
            ready = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
            chunk = os.read(self.process.stdout.fileno(), 1 << 16) if ready else b""
            if not chunk:
                raise RuntimeError(f"Chromium does not answer:\n{self.log.read_text()}")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        assert self.process.stdin
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.last_id:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def reports(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page: Path | str, width: int = 1440) -> None:
        size = {"width": width, "height": 1100, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.mouse("mouseMoved", 0, 0)
        self.events.clear()
        self.call("Page.navigate", url=page if isinstance(page, str) else page.as_uri())
        while not self.reports("Page.loadEventFired"):
            self.receive()

    def run(self, script: str) -> Any:
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{script}: {answer['exceptionDetails']}")
        return answer["result"].get("value")

    def each(self, selector: str, expression: str = "e.textContent") -> Any:
        """The expression for each element `e` that matches and is visible."""
        return self.run(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".filter((e) => e.checkVisibility()).map((e) => {expression})"
        )

    def wait_for(self, condition: str) -> None:
        self.run(f"new Promise((done) => setInterval(() => ({condition}) && done(), 20))")

    def locate(self, selector: str, index: int = 0, across: float = 0.5) -> tuple[float, float]:
        x, y = self.run(
            f"{{ const e = document.querySelectorAll({json.dumps(selector)})[{index}];"
            "e.scrollIntoView({block: 'nearest', inline: 'nearest'});"
            "const box = e.getBoundingClientRect();"
            f"[box.x + box.width * {across}, box.y + box.height / 2] }}"
        )
        return x, y

    def mouse(self, action: str, x: float, y: float, button: str = "none") -> None:
        self.call("Input.dispatchMouseEvent", type=action, x=x, y=y, button=button, clickCount=1)

    def hover(self, selector: str, index: int = 0) -> None:
        self.mouse("mouseMoved", *self.locate(selector, index))

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.mouse("mouseMoved", *start)
        self.mouse("mousePressed", *start, "left")
        self.mouse("mouseMoved", *end, "left")
        self.mouse("mouseReleased", *end, "left")

    def click(self, selector: str, index: int = 0) -> None:
        point = self.locate(selector, index)
        self.drag(point, point)

    def press(self, key: str, shift: bool = False) -> None:
        code = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key], "modifiers": 8 * shift}
        for action in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=action, **code)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
