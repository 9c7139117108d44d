"""What an evaluator does in a browser, and sees there."""

from core.base.files import numbered


class Tab:
    def __init__(self, page, downloads):
        self.page = page
        self._downloads = downloads

    @property
    def words(self):
        return self.page.inner_text("body")

    @property
    def sentence(self):
        return self.page.text_content("#text")

    def text_of(self, selector):
        return self.page.text_content(selector)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    @property
    def question(self):
        return self.page.text_content("#wording")

    @property
    def warns_on_leaving(self):
        leaving = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        return self.page.evaluate(leaving)

    def type(self, text):
        self.page.keyboard.type(text)
        return self

    def press_at(self, code, typed):
        """Press the key at a place, on a layout where it types something else."""
        session = self.page.context.new_cdp_session(self.page)
        for kind in ("keyDown", "keyUp"):
            session.send("Input.dispatchKeyEvent", {"type": kind, "code": code, "key": typed})

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def click(self, name):
        self.button(name).click()
        return self

    def save(self):
        with self.page.expect_download() as event:
            self.click("Save my answers")
        names = numbered(self._downloads / event.value.suggested_filename)
        path = next(name for name in names if not name.exists())
        event.value.save_as(path)
        return path

    def load(self, path):
        """Return what the page says about the file."""
        with self.page.expect_file_chooser() as event:
            self.click("Load answers")
        event.value.set_files(path)
        said = self.page.get_by_role("dialog").inner_text()
        self.press("Enter")
        return said
