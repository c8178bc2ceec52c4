package browsertest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// axePath is where scripts/check-page installs axe-core, from the acceptance tests' folder.
const axePath = "../.tools/page/node_modules/axe-core/axe.min.js"

// Axe fails the test if axe-core has a serious or critical finding on the page as it stands.
// With SQLPARITY_TEST_SCREENSHOTS set to a folder, it also saves a picture there under the name.
func (tab *Tab) Axe(name string) {
	tab.t.Helper()
	if dir := os.Getenv("SQLPARITY_TEST_SCREENSHOTS"); dir != "" {
		tab.Screenshot(filepath.Join(dir, name+".png"))
	}
	if tab.Eval("typeof axe") == "undefined" {
		script, err := os.ReadFile(axePath)
		if err != nil && os.Getenv("CI") != "true" {
			tab.t.Log("accessibility is not checked; scripts/check-page --install gets axe-core")
			return
		}
		tab.check(err)
		tab.Eval("(() => {" + string(script) + "\n}).call(window)")
	}
	// A grid's later rows are like its first, and would take most of the time.
	for _, finding := range evaluate[[]string](tab, `axe.run({exclude: ["tbody[data-row]:nth-of-type(n+9)"]}, {resultTypes: ["violations"], preload: false}).then(({violations}) => violations
		.filter(({impact}) => impact === "serious" || impact === "critical")
		.map(({id, nodes}) => id + " at " + nodes.slice(0, 4).map(({target}) => target).join(", ") + ": " + nodes[0].failureSummary))`) {
		tab.t.Errorf("in %s, axe-core finds %s", name, finding)
	}
}

// Screenshot saves the whole page as a PNG file.
func (tab *Tab) Screenshot(path string) {
	tab.t.Helper()
	tab.check(os.WriteFile(path, run(tab, chromedp.FullScreenshot(100)), 0o666))
}

// Paper is a size of sheet, in inches.
type Paper struct{ Width, Height float64 }

// The usual sheets.
var (
	A4     = Paper{8.27, 11.69}
	Letter = Paper{8.5, 11}
)

func (tab *Tab) pdf(paper Paper) []byte {
	tab.t.Helper()
	return run(tab, func(ctx context.Context, target *chromedp.Target) (page.PrintToPDFResult, error) {
		return cdp.Call(ctx, target, page.PrintToPDF, page.PrintToPDFParams{PaperWidth: paper.Width, PaperHeight: paper.Height})
	}).Data
}

// Sheets prints the page, and counts the sheets.
func (tab *Tab) Sheets(paper Paper) int {
	tab.t.Helper()
	return bytes.Count(tab.pdf(paper), []byte("/MediaBox"))
}

// Print lays the page out as on paper, until Emulate is called or the test ends.
// With SQLPARITY_TEST_SCREENSHOTS set to a folder, it also saves a PDF file there under the name.
func (tab *Tab) Print(name string, paper Paper) {
	tab.t.Helper()
	tab.Emulate(windowWidth, "light")
	if dir := os.Getenv("SQLPARITY_TEST_SCREENSHOTS"); dir != "" {
		tab.check(os.WriteFile(filepath.Join(dir, name+".pdf"), tab.pdf(paper), 0o666))
	}
	const pixelsPerInch, margins = 96, 24 / 25.4
	run(tab, chromedp.EmulateViewport(int64((paper.Width-margins)*pixelsPerInch), 900))
	call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	tab.Until(`matchMedia("print").matches`)
}

// Fits fails the test if any text that matches a selector is cut short, or lies beyond the window's right edge.
func (tab *Tab) Fits(selector string) {
	tab.t.Helper()
	cut := fmt.Sprintf(`[...document.querySelectorAll(%s)].filter((e) => e.checkVisibility() && !e.matches(".unseen") &&
		(e.getBoundingClientRect().right > innerWidth + 1 || e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).overflowX !== "visible"))
		.slice(0, 3).map((e) => e.outerHTML.slice(0, 200))`, literal(selector))
	if found := await(tab, cut, []string{}); len(found) > 0 {
		tab.t.Errorf("these do not fit: %q", found)
	}
}
