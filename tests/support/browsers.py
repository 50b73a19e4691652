"""Opening a page in a browser with the network off."""

import contextlib

from playwright.sync_api import expect


@contextlib.contextmanager
def opened(browser, path, width=1280, fragment=""):
    """A tab with its charts drawn. A console error, a pop-up or a request fails the test."""
    context = browser.new_context(offline=True, viewport={"width": width, "height": 900})
    tab, trouble, address = context.new_page(), [], path.as_uri()
    tab.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    tab.on("pageerror", lambda error: trouble.append(error))
    tab.on("dialog", lambda dialog: trouble.append(dialog.message))
    tab.on("request", lambda sent: sent.url.split("#")[0] != address and trouble.append(sent.url))
    tab.goto(address + fragment)
    for chart in tab.locator(".chart:visible").all():
        expect(chart.locator("svg")).to_be_attached(timeout=30_000)
    yield tab
    context.close()
    assert trouble == []


def broken_words(tab, selector):
    """The words that are split over two lines, though one line could hold them."""
    return tab.locator(selector).evaluate("""(root) => {
        const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        const [range, found] = [new Range(), []];
        while (texts.nextNode()) {
            const text = texts.currentNode;
            if (!text.parentElement.checkVisibility()) continue;
            for (const { 0: word, index } of text.data.matchAll(/\\b[A-Za-z]{2,20}\\b/g)) {
                range.setStart(text, index);
                range.setEnd(text, index + word.length);
                const tops = [...range.getClientRects()].map(({ top }) => top);
                if (new Set(tops).size > 1) found.push(word);
            }
        }
        return found;
    }""")
