from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)>" + "W" * 36
BOT = f"""import corewars

class Chatty(corewars.Bot):
    name = "{HOSTILE}"
    warrior = "jmp 0"

    def on_tick(self, game):
        ORDERS
"""


def test_a_bot_is_mended_uploaded_read_and_retired(visit, server, alice):
    phone = {"width": 390, "height": 844}
    page = visit(server, "/duels", alice, expected=["status of 400"], viewport=phone)
    page.get_by_role("link", name="Your bots").click()
    upload = page.get_by_role("button", name="Upload")

    page.get_by_label("Python source").fill(BOT.replace("ORDERS", "raise ValueError(self.name)"))
    upload.click()
    # A machine's first upload builds the sandbox.
    expect(page.get_by_role("alert")).to_contain_text("line 8", timeout=180_000)
    expect(page.get_by_role("alert")).to_contain_text(f"ValueError: {HOSTILE}")

    source = BOT.replace("ORDERS", "print(self.name)")
    file = {"name": "chatty.py", "mimeType": "text/plain", "buffer": source.encode("utf-8-sig")}
    page.locator("[type=file]").set_input_files(file)
    expect(page.get_by_label("Python source")).to_have_value(source)
    upload.click()
    row = page.get_by_role("row").filter(has_text=HOSTILE)
    expect(row).to_contain_text("v1")
    assert page.evaluate("document.documentElement.scrollWidth") == phone["width"]

    row.get_by_role("link").click()
    expect(page.get_by_role("region", name="Logs")).to_contain_text(HOSTILE)
    expect(page.get_by_role("region", name="Source")).to_contain_text("print(self.name)")
    assert page.evaluate("document.documentElement.scrollWidth") == phone["width"]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Retire").click()
    expect(page.get_by_text("retired", exact=True)).to_be_visible()

    page.get_by_role("link", name="Your bots").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("need a sign-in")).to_be_visible()
