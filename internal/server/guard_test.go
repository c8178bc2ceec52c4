//go:build cgo

package server

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
)

func TestOnlyLoopbackNeedsNoToken(t *testing.T) {
	t.Parallel()
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		options := serving()
		options.Addr = addr
		if _, err := Listen(t.Context(), options); err == nil || fault.From(err).State != fault.TokenMissing {
			t.Errorf("%s: got %v, want %s", addr, err, fault.TokenMissing)
		}
	}
}

func TestPortInUse(t *testing.T) {
	t.Parallel()
	options := serving()
	options.Addr = strings.TrimPrefix(start(t, options).URL(), "http://")
	if _, err := Listen(t.Context(), options); err == nil || !strings.Contains(err.Error(), "listen_failed: cannot listen on port") {
		t.Errorf("got %v", err)
	}
}

func TestToken(t *testing.T) {
	t.Parallel()
	options := serving()
	options.Token = "hunter2"
	c := start(t, options)
	for _, path := range []string{"/api/catalog", "/api/columns", "/api/table_diff", "/api/table_diff/view", "/api/table_diff/export", "/openapi.json", "/api/catalog?token=hunter2", "/assets/../api/catalog"} {
		for _, header := range []string{"", "Bearer", "Bearer hunter", "Bearer hunter22", "Basic hunter2", "hunter2"} {
			c.send(t.Context(), http.MethodGet, path, "Authorization", header).fails(http.StatusUnauthorized, fault.Unauthorized).lacks("hunter")
		}
	}
	c.send(t.Context(), http.MethodGet, "/api/catalog", "Authorization", "bearer hunter2").has("max_limit", "1000")
	for _, path := range []string{"/", "/assets/page.js", "/healthz"} {
		c.get(path).has().lacks("hunter2")
	}
}

func TestForeignRequests(t *testing.T) {
	t.Parallel()
	options := serving()
	options.Hosts = []string{"diff.test"}
	c := start(t, options)
	for _, headers := range [][]string{
		{"Host", "localhost:1"}, {"Host", "[::1]:8000"}, {"Host", "DIFF.test"},
		{"Origin", c.URL(), "Sec-Fetch-Site", "same-origin"}, {"Sec-Fetch-Site", "none"}, {"Origin", "https://proxy.test", "Sec-Fetch-Site", "same-origin"},
	} {
		c.send(t.Context(), http.MethodGet, "/healthz", headers...).has("ok", "true")
	}
	link := []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "navigate"}
	for _, headers := range [][]string{
		{"Host", "other.test"}, {"Host", "127.0.0.1.other.test"}, {"Host", "localhost.other.test:8000"}, {"Host", "192.0.2.1"},
		{"Origin", "https://other.test"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, link,
	} {
		c.send(t.Context(), http.MethodGet, "/api/catalog", headers...).fails(http.StatusForbidden, fault.Forbidden).lacks("other.test")
	}
	c.send(t.Context(), http.MethodGet, "/?source=a", link...).has()
	c.send(t.Context(), http.MethodPost, "/api/table_diff").fails(http.StatusMethodNotAllowed, fault.MethodNotAllowed)
}

func TestOpenAddressAnswersToAddressesButNotToNames(t *testing.T) {
	t.Parallel()
	if open := (&Server{}); !open.isOwnHost("192.0.2.1:8000") || open.isOwnHost("other.test:8000") {
		t.Error("an address is refused, or a foreign name accepted")
	}
}

func TestBodyIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	conn, err := net.Dial("tcp", strings.TrimPrefix(start(t, serving()).URL(), "http://"))
	check(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "GET /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
	check(t, err)
	if answer, _ := io.ReadAll(conn); !strings.HasPrefix(string(answer), "HTTP/1.1 200") {
		t.Errorf("got %q", answer)
	}
}
