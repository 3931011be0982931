"""A browser tab, used as a person would use it."""

import io
import json
import time
import zipfile
from contextlib import suppress

import httpx
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

PATIENCE = 90
IS_IDLE = "return document.readyState == 'complete' && !document.querySelector('[data-busy]')"
_CLIENT = httpx.Client(trust_env=False, timeout=PATIENCE)


def until(condition, what="it"):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(WebDriverException):  # The page is between two screens.
            if found := condition():
                return found
        time.sleep(0.08)
    raise AssertionError(f"Waited in vain for {what}.")


def labelled(label):
    return f'[aria-label="{label}"]'


class Tab:
    def __init__(self, driver, address, downloads):
        self.driver, self.address, self.downloads = driver, address, downloads

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def find(self, selector):
        return until(lambda: self.driver.find_element("css selector", selector), selector)

    def texts(self, selector):
        source = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)"
        return [" ".join(text.split()) for text in self.script(source, selector)]

    def text(self, selector="main"):
        return " ".join(self.texts(selector))

    def value(self, selector):
        return self.find(selector).get_property("value")

    def settle(self):
        """Wait until every change is saved and read, and any run has ended."""
        until(lambda: self.script(IS_IDLE), "the page to settle")

    def sees(self, words, selector="main"):
        """Wait for the words, but no longer than the page is at work."""
        until(lambda: self.script(IS_IDLE) or words in self.text(selector), words)
        assert words in self.text(selector), self.text()

    def open(self, path=""):
        self.driver.get(path if path.startswith("http") else self.address + path)

    def control(self, words):
        """The button, link or summary with this label or text."""
        path = f'//*[self::button or self::a or self::summary][@aria-label="{words}" or normalize-space()="{words}"]'  # noqa: E501
        return until(lambda: self.driver.find_element("xpath", path), words)

    def click(self, words):
        self.control(words).send_keys(Keys.ENTER)

    def go(self, words, activate=None):
        """Use a control that leads to another screen, and wait for that."""
        self.script("window.isOld = true")
        (activate or self.click)(words)
        until(lambda: self.script("return !window.isOld && document.readyState == 'complete'"))

    def new_study(self, analysis):
        created = _CLIENT.post(f"{self.address}studies?analysis={analysis}")
        self.open(self.address + created.headers["location"].split("/", 2)[2])

    def unfold(self):
        self.script("document.querySelectorAll('details').forEach((d) => { d.open = true })")

    def add(self, *paths, option="files", kind="field"):
        self.unfold()
        self.script("document.querySelector('main').dataset.busy = ''")
        self.find(f"#{kind}-{option}").send_keys("\n".join(map(str, paths)))

    def fill(self, selector, text):
        self.unfold()
        self.find(selector).send_keys(Keys.CONTROL, "a")
        self.find(selector).send_keys(text or Keys.BACKSPACE)

    def choose(self, selector, value):
        self.unfold()
        field = self.find(selector)
        self.script("arguments[0].scrollIntoView({block: 'center'})", field)
        Select(field).select_by_value(value)

    def start(self):
        if self.driver.current_url.endswith("/report"):
            self.find("#run").send_keys(Keys.ENTER)
        else:
            self.go("#run", lambda selector: self.find(selector).send_keys(Keys.ENTER))

    def run(self):
        """Run, and return the result."""
        self.start()
        self.settle()
        assert not self.text("#ending") and "matches your files" in self.text("#match"), self.text()
        return self.result()

    def fetch(self, link):
        return _CLIENT.get(link.get_property("href")).content

    def result(self):
        return json.loads(self.fetch(self.find("#downloads a[href$='result.json']")))

    def archives(self):
        """The names of the files in each zip, by its link's label."""
        links = self.driver.find_elements("css selector", "#downloads a.button")
        return {
            link.get_attribute("aria-label"): zipfile.ZipFile(
                io.BytesIO(self.fetch(link))
            ).namelist()
            for link in links
        }

    def press(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def reach(self, selector):
        """Press Tab until the focus is there."""
        for _ in range(400):
            if self.script("return document.activeElement.matches(arguments[0])", selector):
                return self.driver.switch_to.active_element
            self.press(Keys.TAB)
        raise AssertionError(f"Tab does not reach {selector}.")

    def skip(self):
        """Follow the screen's link past its long part, if it has one."""
        if self.texts(".skip"):
            self.enter(".skip")

    def enter(self, selector):
        self.reach(selector)
        self.press(Keys.ENTER)
