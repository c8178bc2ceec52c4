package browsertest

import (
	"os"
	"path/filepath"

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
	for _, finding := range evaluate[[]string](tab, `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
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
