// Package browsertest drives headless Chromium and Firefox for tests of the page.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience is how long a test waits before it reports what it saw. Nothing that passes waits for it.
const patience = 90 * time.Second

const windowWidth = 1280

// Browser is a running Chromium.
type Browser struct{ ctx context.Context }

// Start runs Chromium until the test ends. Without one it skips the test, or under CI=true fails it.
func Start(t *testing.T) *Browser {
	t.Helper()
	program := find(t, "SQLPARITY_TEST_CHROMIUM", "chromium", "chromium-browser", "google-chrome", "chrome")
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WindowSize(windowWidth, 900), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// These spare most of the CPU time, which otherwise goes to starting processes and drawing frames.
		chromedp.Flag("disable-features", "RenderDocument,BackForwardCache,SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,Translate"),
		chromedp.Flag("disable-site-isolation-trials", true), chromedp.Flag("disable-software-rasterizer", true),
		chromedp.Flag("force-prefers-reduced-motion", true), chromedp.Flag("disable-smooth-scrolling", true),
		// A test's TLS proxy signs its own certificate.
		chromedp.IgnoreCertErrors,
		// Chromium refuses to start its sandbox as root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(release)
	ctx, _ := chromedp.NewContext(allocator)
	t.Cleanup(func() { _ = chromedp.Cancel(ctx) })
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("cannot start %s: %v", program, err)
	}
	return &Browser{ctx}
}

func find(t *testing.T, variable string, names ...string) string {
	t.Helper()
	for _, name := range append([]string{os.Getenv(variable)}, names...) {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	lack(t, names[0]+" on PATH, or its path in "+variable)
	return ""
}

// lack skips a test, or under CI=true fails it.
func lack(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal("this test needs " + what)
	}
	t.Skip("this test needs " + what)
}

// Open shows an address in the browser's one tab, until the test ends.
// An uncaught exception, or anything that the content policy blocks, fails the test.
func (b *Browser) Open(t *testing.T, address string) *Tab {
	t.Helper()
	ctx, stopListening := context.WithCancel(b.ctx)
	messages, drained := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range messages {
			if err != nil {
				return
			}
			// Chromium logs each refused request, and tests provoke those.
			if message.IsException() || message.Type == chromedp.ConsoleError && message.Source != "network" {
				t.Errorf("the browser's console has %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		stopListening()
		<-drained
	})
	tab := &Tab{t, b.ctx, chromium{b.ctx}}
	tab.Go(address)
	return tab
}
