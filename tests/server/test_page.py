"""The review page, in Chromium."""

import shutil

import pytest
import xlsxwriter
from playwright.sync_api import expect, sync_playwright

from umbrage.datasets import read_labelled
from umbrage.policy import Policy
from umbrage.server import Access
from umbrage.tables import read_table

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
MARKUP = "<script>document.title = 'ran'</script>"
COMMENTS = f"id,comment\n1,thanks a lot\n2,what a clown\n3,😀 you idiot\n4,how silly\n5,{MARKUP}\n"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def page(browser, server):
    """The page. A script error, or a request to another site, fails the test."""
    faults = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda r: "://127.0.0.1:" in r.url or faults.append(r.url))
        page = context.new_page()
        page.goto(server.url)
        yield page
    assert not faults


def choose(page, content=COMMENTS, name="comments.csv"):
    data = content.encode() if isinstance(content, str) else content
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": data})


def open_comments(page):
    choose(page)
    expect(page.locator("#counts")).to_have_text("2 of 5 flagged · 0 decided")


def download(page, button, folder):
    with page.expect_download() as arriving:
        page.get_by_role("button", name=button).click()
    path = folder / arriving.value.suggested_filename
    arriving.value.save_as(path)
    return path


def test_a_typed_text_gets_its_verdict_and_spans(page):
    page.get_by_label("Check a text").last.fill(f"😀 you idiot {MARKUP}")
    expect(page.locator("#answer mark")).to_have_text("idiot")
    expect(page.locator("#answer .tag")).to_contain_text(["Offensive", "at a person", "insult"])
    expect(page.locator("#answer .text")).to_contain_text(MARKUP)


def test_a_dropped_file_is_shown_worst_first_and_filtered(page):
    files = page.evaluate_handle(
        """text => {
            const files = new DataTransfer();
            files.items.add(new File([text], "comments.csv"));
            return files;
        }""",
        COMMENTS,
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": files})
    texts = page.locator("#rows .text")
    expect(texts).to_have_text(
        ["😀 you idiot", "what a clown", "how silly", "thanks a lot", MARKUP]
    )
    expect(page.locator("#rows mark")).to_have_text(["idiot", "clown"])
    page.select_option("#category", "insult")
    expect(texts).to_have_count(2)
    page.fill("#search", "CLOWN")
    expect(texts).to_have_text(["what a clown"])
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_decisions_by_keyboard_outlast_a_reload_and_become_labels(page, tmp_path):
    open_comments(page)
    for key in "cnoou":
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("#counts")).to_have_text("2 of 5 flagged · 3 decided")
    expect(page.locator("#rows [aria-current=true] .text")).to_have_text("thanks a lot")
    page.select_option("#show", "corrected")
    expect(page.locator("#rows .text")).to_have_text(["what a clown", "how silly"])
    examples = read_labelled(download(page, "Download my labels", tmp_path)).examples
    labels = dict(examples.select("text", "offensive").rows())
    assert labels == {"😀 you idiot": 1, "what a clown": 0, "how silly": 1}


def test_labels_hold_the_whole_text_that_was_shown(page, tmp_path):
    choose(page, '{"text": "so you…", "extended_tweet": {"full_text": "so you idiot"}}', "a.jsonl")
    expect(page.locator("#rows .text")).to_have_text(["so you idiot"])
    page.keyboard.press("c")
    examples = read_labelled(download(page, "Download my labels", tmp_path)).examples
    assert examples["text"].to_list() == ["so you idiot"]


def test_a_slow_download_does_not_undo_the_next_files_decisions(page):
    open_comments(page)
    held = []
    page.route("**/review/scanned", lambda route: held.append(route))
    with page.expect_request("**/review/scanned"):
        page.click("#download-scanned")
    choose(page, "you idiot", "next.txt")
    expect(page.locator("#counts")).to_contain_text("1 of 1 flagged")
    page.keyboard.press("c")
    with page.expect_download():
        held[0].continue_()
    page.reload()
    expect(page.locator("#counts")).to_have_text("1 of 1 flagged · 1 decided")


def test_the_scanned_file_follows_the_threshold(page, tmp_path):
    open_comments(page)
    page.fill("#threshold", "0.8")
    expect(page.locator("#counts")).to_contain_text("1 of 5 flagged")
    file = download(page, "Download scanned file", tmp_path)
    assert file.name == "comments-scanned.csv"
    table = read_table(file).fill_null("")
    assert table["offensive"].to_list() == ["false", "false", "true", "false", "false"]
    assert table["categories"].to_list() == ["", "", "insult", "", ""]


def test_a_policy_outlasts_a_move_of_the_threshold(page, serve, word_detector):
    page.goto(serve(word_detector(Policy({"insult": 0.6}))).url)
    open_comments(page)
    with page.expect_response(lambda response: '"spans":false' in response.request.post_data):
        page.fill("#threshold", "1")
    expect(page.locator("#counts")).to_contain_text("2 of 5 flagged")


def test_forgetting_leaves_nothing_but_asks_before_losing_decisions(page):
    open_comments(page)
    page.locator("#rows li").first.get_by_role("button", name="Not offensive").click()
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.click("#forget")
    expect(page.locator("#counts")).to_contain_text("1 decided")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#forget")
    expect(page.locator("#file")).to_be_focused()
    page.reload()
    expect(page.locator("#file-name")).to_contain_text("Drop a file")
    assert page.evaluate("localStorage.length") == 0


def test_two_tabs_keep_each_others_decisions(page, server):
    open_comments(page)
    other = page.context.new_page()
    other.goto(server.url)
    expect(other.locator("#rows li")).to_have_count(5)
    page.keyboard.press("c")
    expect(other.locator("#counts")).to_contain_text("1 decided")
    other.keyboard.type("jc")
    expect(page.locator("#counts")).to_contain_text("2 decided")


def test_it_asks_for_the_sheet_and_the_column(page, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name in ("May", "June"):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["question", "answer"])
            sheet.write_row(1, 0, ["how are you today", f"very well in {name}"])
    choose(page, (tmp_path / "book.xlsx").read_bytes(), "book.xlsx")
    for choices in (["May", "June"], ["question", "answer"]):
        expect(page.locator("#choice option")).to_have_text(choices)
        for key in ("ArrowDown", "Tab", "Enter"):
            page.keyboard.press(key)
    expect(page.locator("#rows .text")).to_have_text(["very well in June"])
    page.click("#change-column")
    page.select_option("#choice", "question")
    page.get_by_role("button", name="Use this one").click()
    expect(page.locator("#rows .text")).to_have_text(["how are you today"])


def test_it_asks_for_a_key(page, serve):
    page.goto(serve(access=Access(keys=["key"])).url)
    for key, message in [("other", "needs an API key"), ("key", "not valid")]:
        expect(page.locator("#key-message")).to_contain_text(message)
        page.fill("#key", key)
        page.keyboard.press("Enter")
    open_comments(page)


def test_a_long_file_has_one_page_in_the_document(page):
    choose(page, "".join(f"line {n}\n" for n in range(2999)) + "you idiot", "chat.txt")
    expect(page.locator("#place")).to_have_text("1 to 50 of 3,000")
    expect(page.locator("#rows .text").first).to_have_text("you idiot")
    for key in ("j", "End"):
        page.keyboard.press(key)
    expect(page.locator("#place")).to_have_text("2,951 to 3,000 of 3,000")
    expect(page.locator("#rows li")).to_have_count(50)
    expect(page.locator("#rows li").last).to_be_focused()
