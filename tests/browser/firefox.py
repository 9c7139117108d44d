"""Firefox, driven through its own Marionette protocol, since Playwright needs a patched build."""

import json
import socket
import subprocess
import time

from core.base.files import numbered

_KEYS = {
    "Backspace": "\ue003",
    "Enter": "\ue006",
    "Control": "\ue009",
    "Alt": "\ue00a",
    "Escape": "\ue00c",
    "Space": " ",
    "PageDown": "\ue00f",
    "End": "\ue010",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}
_BUTTON = """
const name = (it) => it.getAttribute("aria-label") ?? it.innerText;
const shown = [...document.querySelectorAll("button")].filter((it) => it.checkVisibility());
return shown.find((it) => name(it).includes(arguments[0]));"""


def awaited(find):
    deadline = time.monotonic() + 60
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Firefox:
    """One browser with its own profile and a single tab, which has the methods of a `Tab`."""

    def __init__(self, program, folder):
        self.faults = []
        self._folder = folder
        (folder / "saved").mkdir(parents=True)
        settings = {
            "marionette.port": 0,
            "security.fileuri.strict_origin_policy": True,  # as for users; Marionette relaxes it
            "browser.download.folderList": 2,
            "browser.download.dir": str(folder / "saved"),
        }
        lines = (f'user_pref("{name}", {json.dumps(it)});\n' for name, it in settings.items())
        (folder / "user.js").write_text("".join(lines))
        self._process = subprocess.Popen(
            [program, "--headless", "--offline", "--no-remote", "--marionette", "--profile", folder]
        )
        self._socket = socket.socket()

    def _connect(self):
        announced = self._folder / "MarionetteActivePort"
        port = awaited(lambda: announced.exists() and announced.read_text())
        self._socket.settimeout(60)
        self._socket.connect(("127.0.0.1", int(port)))
        self._stream = self._socket.makefile("rb")
        self._receive()
        self._ask("NewSession")

    def close(self):
        self._socket.close()
        self._process.terminate()
        self._process.wait(60)

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))

    def _ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters])
        self._socket.sendall(f"{len(message)}:{message}".encode())
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def run(self, script, *arguments):
        return self._ask("ExecuteScript", script=script, args=arguments)

    def open(self, path):
        if not self._socket.gettimeout():
            self._connect()
        self._ask("Navigate", url=path.as_uri())
        return self

    @property
    def words(self):
        return self.run("return document.body.innerText")

    @property
    def sentence(self):
        return self.text_of("#text")

    @property
    def question(self):
        return self.text_of("#wording")

    def text_of(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def press(self, *keys):
        for key in keys:
            held = [_KEYS.get(it, it) for it in key.split("+")]
            steps = [{"type": "keyDown", "value": it} for it in held]
            steps += [{"type": "keyUp", "value": it} for it in reversed(held)]
            self._ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": steps}])
        return self

    def type(self, text):
        return self.press(*text)

    def click(self, name):
        [id] = self.run(_BUTTON, name).values()
        self._ask("ElementClick", id=id)
        return self

    def save(self):
        self.click("Save my answers")
        saved = (self._folder / "saved").glob
        [file] = awaited(
            lambda: not any(saved("*.part")) and [it for it in saved("*.json") if it.stat().st_size]
        )
        return file.rename(next(it for it in numbered(self._folder / file.name) if not it.exists()))

    def load(self, path):
        [id] = self.run("return document.getElementById('file')").values()
        self._ask("ElementSendKeys", id=id, text=str(path))
        said = awaited(lambda: self.run("return document.querySelector('dialog[open]')?.innerText"))
        self.press("Enter")
        return said
