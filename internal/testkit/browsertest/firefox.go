package browsertest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

// firefoxSettings pick a free port, and spare the CPU time of extra processes.
const firefoxSettings = `
user_pref("marionette.port", 0);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("fission.autostart", false);
user_pref("extensions.webextensions.remote", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("network.process.enabled", false);
user_pref("ui.prefersReducedMotion", 1);
user_pref("ui.caretBlinkTime", 0);
user_pref("layout.frame_rate", 10);
`

// OpenInFirefox shows an address in a Firefox of its own, until the test ends.
func OpenInFirefox(t *testing.T, address string) *Tab {
	t.Helper()
	tab, profile := &Tab{t: t}, t.TempDir()
	program := exec.Command(find(t, "SQLPARITY_TEST_FIREFOX", "firefox-esr", "firefox"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	program.Env = append(os.Environ(), "HOME="+profile)
	tab.check(cmp.Or(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600), program.Start()))
	t.Cleanup(func() {
		timer := time.AfterFunc(patience/3, func() { _ = program.Process.Kill() })
		defer timer.Stop()
		_ = program.Wait()
	})

	var port []byte
	for deadline := time.Now().Add(2 * patience); len(port) == 0 && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	connection, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	tab.check(err)
	f := &firefox{connection, bufio.NewReader(connection)}
	t.Cleanup(func() {
		_ = f.call("Marionette:Quit", object{}, nil)
		_ = connection.Close()
	})
	tab.driver = f
	tab.check(f.read(&object{}))
	tab.check(f.call("WebDriver:NewSession", object{"acceptInsecureCerts": true, "timeouts": object{"script": 2 * patience.Milliseconds()}}, nil))
	tab.Go(address)
	return tab
}

// firefox speaks Marionette, in which each message is its length, a colon and JSON.
type firefox struct {
	connection net.Conn
	answers    *bufio.Reader
}

type object = map[string]any

func (f *firefox) read(into any) error {
	_ = f.connection.SetDeadline(time.Now().Add(3 * patience))
	var length int
	if _, err := fmt.Fscanf(f.answers, "%d:", &length); err != nil {
		return err
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.answers, message); err != nil {
		return err
	}
	return json.Unmarshal(message, into)
}

func (f *firefox) call(command string, parameters object, into any) error {
	message := literal([]any{0, 0, command, parameters})
	if _, err := fmt.Fprintf(f.connection, "%d:%s", len(message), message); err != nil {
		return err
	}
	var failure *struct{ Message string }
	if err := f.read(&[]any{nil, nil, &failure, into}); err != nil || failure == nil {
		return err
	}
	return fmt.Errorf("%s: %s", command, failure.Message)
}

func (f *firefox) navigate(address string) error {
	return f.call("WebDriver:Navigate", object{"url": address}, nil)
}

func (f *firefox) evaluate(expression string, into any) error {
	var answer struct{ Value string }
	if err := f.call("WebDriver:ExecuteScript", object{"script": "return " + asJSON(expression), "args": []any{}}, &answer); err != nil {
		return err
	}
	return json.Unmarshal([]byte(answer.Value), into)
}

func (f *firefox) act(device string, actions ...object) error {
	return f.call("WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefox) click(x, y float64, times int64) error {
	actions := []object{{"type": "pointerMove", "x": int(x), "y": int(y)}}
	for range times {
		actions = append(actions, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
	}
	return f.act("pointer", actions...)
}

var firefoxKeys = map[string]string{kb.Enter: "\ue006", kb.Tab: "\ue004", kb.Escape: "\ue00c", kb.ArrowDown: "\ue015"}

func (f *firefox) press(key rune) error {
	value := cmp.Or(firefoxKeys[string(key)], string(key))
	return f.act("key", object{"type": "keyDown", "value": value}, object{"type": "keyUp", "value": value})
}
