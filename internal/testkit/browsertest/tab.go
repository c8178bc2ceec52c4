package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Tab is one page. Its methods wait for what they need, and end the test if it does not come.
type Tab struct {
	t *testing.T
	// ctx is nil in Firefox, whose tab has only the methods that use the driver.
	ctx    context.Context
	driver driver
}

// driver is what both browsers can do.
type driver interface {
	navigate(address string) error
	// evaluate waits for a promise, and stores its value.
	evaluate(expression string, into any) error
	// click presses the mouse so many times in quick succession.
	click(x, y float64, times int64) error
	press(key rune) error
}

func (tab *Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

func evaluate[T any](tab *Tab, expression string) (value T) {
	tab.t.Helper()
	tab.check(tab.driver.evaluate(expression, &value))
	return value
}

func run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	value, err := perform(tab.ctx, action)
	tab.check(err)
	return value
}

func call[P any](tab *Tab, command cdp.Command[P, cdp.Empty], params P) {
	tab.t.Helper()
	tab.check(send(tab.ctx, command, params))
}

// await evaluates an expression until it equals want or patience ends, and returns its last value.
func await[T any](tab *Tab, expression string, want T) T {
	tab.t.Helper()
	return evaluate[T](tab, fmt.Sprintf(`new Promise((resolve, reject) => {
		const deadline = performance.now() + %d;
		(function look() {
			try {
				const value = %s;
				if (JSON.stringify(value) === JSON.stringify(%s) || performance.now() > deadline) resolve(value);
				else setTimeout(look, 20);
			} catch (error) { reject(error); }
		})();
	})`, patience.Milliseconds(), expression, literal(want)))
}

func literal(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// Go loads an address.
func (tab *Tab) Go(address string) {
	tab.t.Helper()
	tab.check(tab.driver.navigate(address))
}

// Eval runs a script and returns its value as text.
func (tab *Tab) Eval(expression string) string {
	tab.t.Helper()
	return evaluate[string](tab, "String("+expression+")")
}

// text is the start of what the page says, for a failure's message.
func (tab *Tab) text() string {
	tab.t.Helper()
	return tab.Eval(`document.body.innerText.replace(/\s+/g, " ").slice(0, 1500)`)
}

// Until waits for a condition, written in JavaScript.
func (tab *Tab) Until(condition string) {
	tab.t.Helper()
	if !await(tab, "Boolean("+condition+")", true) {
		tab.t.Fatalf("this never held: %s\nThe page reads:\n%s", condition, tab.text())
	}
}

// Expect waits until the elements that match a selector hold these texts, and no others match. An input's text is its value.
func (tab *Tab) Expect(selector string, want ...string) {
	tab.t.Helper()
	texts := "[...document.querySelectorAll(" + literal(selector) + ")].map((e) => e.localName === 'input' ? e.value : e.textContent)"
	if got := await(tab, texts, append([]string{}, want...)); !slices.Equal(got, want) {
		tab.t.Fatalf("%s holds %q, want %q\nThe page reads:\n%s", selector, got, want, tab.text())
	}
}

// Count waits until that many elements match a selector.
func (tab *Tab) Count(selector string, want int) {
	tab.t.Helper()
	if got := await(tab, "document.querySelectorAll("+literal(selector)+").length", want); got != want {
		tab.t.Fatalf("%d elements match %s, want %d\nThe page reads:\n%s", got, selector, want, tab.text())
	}
}

// Await waits for something outside the browser to close a channel.
func (tab *Tab) Await(what string, done <-chan struct{}) {
	tab.t.Helper()
	select {
	case <-done:
	case <-time.After(patience):
		tab.t.Fatalf("%s never came", what)
	}
}

// Click presses the mouse on the first element that matches, once nothing covers it.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.click(selector, 1)
}

func (tab *Tab) click(selector string, times int64) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf(`((element) => {
		if (!element) return false;
		element.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = element.getBoundingClientRect();
		window.clickPoint = [box.x + box.width / 2, box.y + box.height / 2];
		return element.contains(document.elementFromPoint(...window.clickPoint));
	})(document.querySelector(%s))`, literal(selector)))
	point := evaluate[[2]float64](tab, "window.clickPoint")
	tab.check(tab.driver.click(point[0], point[1], times))
}

// Type sends keys to whatever has the focus.
func (tab *Tab) Type(keys string) {
	tab.t.Helper()
	for _, key := range keys {
		tab.check(tab.driver.press(key))
	}
}

// Fill types in place of a field's text.
func (tab *Tab) Fill(selector, keys string) {
	tab.t.Helper()
	tab.Click(selector)
	tab.Eval("document.activeElement.select()")
	tab.Type(keys)
}

// Drop lets go of files over an element. It takes alternating names and contents.
func (tab *Tab) Drop(selector string, files ...string) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf(`((element, files) => {
		const dataTransfer = new DataTransfer();
		while (files.length) dataTransfer.items.add(new File([files.splice(1, 1)[0]], files.shift()));
		return element && !element.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})(document.querySelector(%s), %s)`, literal(selector), literal(files)))
}

// Emulate sets the window's width and the system's colour scheme, until the test ends.
func (tab *Tab) Emulate(width int64, scheme string) {
	tab.t.Helper()
	tab.t.Cleanup(func() { tab.emulate(windowWidth, "light") })
	tab.emulate(width, scheme)
}

func (tab *Tab) emulate(width int64, scheme string) {
	tab.t.Helper()
	run(tab, chromedp.EmulateViewport(width, 900))
	call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	tab.Until(fmt.Sprintf(`innerWidth === %d && matchMedia("(prefers-color-scheme: %s)").matches`, width, scheme))
}

// Download double-clicks an element, as many people do, and returns the content of the file that the browser then saves.
func (tab *Tab) Download(selector string) string {
	tab.t.Helper()
	dir := tab.t.TempDir()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	progress := chromedp.BrowserEvents(ctx, browser.DownloadProgress)
	if _, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: dir, EventsEnabled: new(true),
	}); err != nil {
		tab.t.Fatal(err)
	}
	tab.click(selector, 2)
	for event, err := range progress {
		if err != nil {
			break
		}
		if event.State == browser.DownloadProgressStateCompleted {
			content, err := os.ReadFile(filepath.Join(dir, event.GUID))
			if err != nil {
				tab.t.Fatal(err)
			}
			return string(content)
		}
	}
	tab.t.Fatalf("nothing was saved. The page reads:\n%s", tab.text())
	return ""
}
