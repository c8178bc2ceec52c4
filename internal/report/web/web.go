// Package web holds the page's markup, styles and scripts. It serves them, and
// packs them with a result into a file that needs no server.
package web

import (
	"embed"
	"net/http"
	"path"
)

// The bundles are the scripts in src, joined with Preact. They are committed, so that go build needs no Node.
//
//go:generate bash ../../../scripts/check-page --install
//go:generate go test -run TestBundlesAreFresh . -args -write
//go:embed assets bundles
var assets embed.FS

// basePolicy allows nothing, and makes the browser refuse to parse a string as markup.
const basePolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"

const pagePolicy = basePolicy + "; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-ancestors 'none'"

// contentTypes does not come from package mime, which on Windows trusts the registry.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// Handler serves the page at / and its files under /assets/.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, "assets/index.html") })
	mux.HandleFunc("GET /assets/page.js", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, "bundles/page.js") })
	mux.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, "assets/"+r.PathValue("name")) })
	return mux
}

func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	content, err := assets.ReadFile(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	// The address holds table names and a filter.
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-cache")
	_, _ = w.Write(content)
}
