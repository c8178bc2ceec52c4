package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// guard lets through only the requests that the server's own users can have meant.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		if r.ContentLength != 0 && !s.isUpload(r) {
			// No body is wanted, so one that never comes must not hold the connection.
			header.Set("Connection", "close")
			_ = http.NewResponseController(w).SetReadDeadline(time.Now())
		}
		if err := s.vet(r); err != nil {
			s.refuse(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) vet(r *http.Request) error {
	holdsNoData := r.URL.Path == "/" || r.URL.Path == "/healthz" || strings.HasPrefix(r.URL.Path, "/assets/")
	// A shared result is opened by a link from elsewhere.
	followedLink := r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Mode") == "navigate"
	switch {
	case !s.isOwnHost(r.Host):
		return fault.New(fault.Forbidden, "the Host header does not name this server; call it by its address, or start it with --allow-host")
	case isCrossSite(r) && !followedLink:
		return fault.New(fault.Forbidden, "requests from other sites are refused; use this server's own page, or a client outside the browser")
	case !holdsNoData && !s.hasToken(r):
		return fault.New(fault.Unauthorized, "the token is missing or wrong; send it as Authorization: Bearer TOKEN")
	case r.Method != http.MethodGet && r.Method != http.MethodHead && !s.isUpload(r):
		return fault.New(fault.MethodNotAllowed, "this server only reads; use GET")
	case requestSize(r) > mostRequestBytes:
		return fault.New(fault.RequestTooLarge, "the URL and headers are over %d KB, which is the limit; shorten the parameters", mostRequestBytes>>10)
	}
	return nil
}

const mostRequestBytes = 64 << 10

func requestSize(r *http.Request) int {
	size := len(r.RequestURI)
	for name, values := range r.Header {
		for _, value := range values {
			size += len(name) + len(value)
		}
	}
	return size
}

// isOwnHost stops DNS rebinding, in which another site's name comes to point at this server.
func (s *Server) isOwnHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	if ip, err := netip.ParseAddr(host); err == nil && (ip.IsLoopback() || !s.loopback) {
		return true
	}
	isHost := func(name string) bool { return strings.EqualFold(name, host) }
	return isHost("localhost") || slices.ContainsFunc(s.options.Hosts, isHost)
}

// isCrossSite is stricter than http.CrossOriginProtection, which lets every GET pass.
func isCrossSite(r *http.Request) bool {
	// A browser's own word holds behind a proxy that rewrites Host too.
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	origin := r.Header.Get("Origin")
	return origin != "" && !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
}

func (s *Server) hasToken(r *http.Request) bool {
	if s.options.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Digests have one length, so the time taken tells nothing of the token's.
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.options.Token))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}
