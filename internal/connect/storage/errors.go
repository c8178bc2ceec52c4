package storage

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

var (
	errChanged = errors.New("the object changed")
	errStrange = errors.New("the answer is not one of storage")
	errSilent  = errors.New("no answer in time")
)

// refusal is an answer that is no success. Its code is the service's text, and is never printed.
type refusal struct {
	status int
	code   string
	wait   time.Duration
}

func (r *refusal) Error() string { return "HTTP " + strconv.Itoa(r.status) }

func newRefusal(response *http.Response, code string) error {
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
	return &refusal{response.StatusCode, code, min(time.Duration(seconds)*time.Second, time.Minute)}
}

func statusOf(err error) int {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.status
	}
	return 0
}

func hasCode(err error, codes ...string) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(codes, r.code)
}

// isMissing is for a key that is not in a bucket that is there.
func isMissing(err error) bool {
	return statusOf(err) == http.StatusNotFound && !hasCode(err, "NoSuchBucket", "ContainerNotFound", "FilesystemNotFound", "WorkspaceNotFound")
}

// mayPass reports whether another attempt could succeed.
func mayPass(err error) bool {
	if status := statusOf(err); status != 0 {
		return status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || hasCode(err, "RequestTimeout")
	}
	_, ours := errors.AsType[*fault.Error](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return err != nil && !ours && !untrusted && !errors.Is(err, errChanged) && !errors.Is(err, errStrange) && !errors.Is(err, http.ErrSchemeMismatch)
}

const attempts = 6

// firstWait doubles with each attempt.
var firstWait = 200 * time.Millisecond

// retry runs a request until it succeeds or cannot. The request calls alive to put off its timeout.
func (b *Bucket) retry(ctx context.Context, request func(ctx context.Context, alive func()) error) error {
	select {
	case b.slots <- struct{}{}:
		defer func() { <-b.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for attempt, silences := 1, 0; ; attempt++ {
		limited, cancel := context.WithCancelCause(ctx)
		timer := time.AfterFunc(b.timeout, func() { cancel(errSilent) })
		err := request(limited, func() { timer.Reset(b.timeout) })
		if timer.Stop(); err != nil && errors.Is(context.Cause(limited), errSilent) {
			err, silences = errSilent, silences+1
		}
		if cancel(nil); !mayPass(err) || attempt == attempts || silences == 2 {
			return err
		}
		wait := firstWait<<(attempt-1) + rand.N(firstWait) //nolint:gosec // It only spreads the requests.
		if r, ok := errors.AsType[*refusal](err); ok {
			wait = max(wait, r.wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// failure puts an error into our own words, since the libraries' and the services' name hosts and signatures.
// Its state is ConnectionFailed unless the service gave a lasting answer.
func (b *Bucket) failure(ctx context.Context, verb, key string, err error) error {
	if ours, ok := errors.AsType[*fault.Error](err); ok && ctx.Err() == nil {
		return ours
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	status := statusOf(err)
	if errors.Is(err, errChanged) || status == http.StatusPreconditionFailed || status == http.StatusRequestedRangeNotSatisfiable {
		return fault.New(fault.TableUnreadable, "%s changed while it was fetched, so there is no result; run again once it is complete", b.name(key))
	}
	state, cause := fault.ConnectionFailed, unreached(err)
	if status != 0 {
		state, cause = b.refused(status, err)
	}
	return fault.New(state, "cannot %s %s: %s", verb, b.name(key), cause)
}

func (b *Bucket) refused(status int, err error) (fault.State, fault.Message) {
	switch {
	case mayPass(err), isMissing(err):
		return fault.ConnectionFailed, fault.Text("the service is busy or failing (HTTP %d); try again later", status)
	case status == http.StatusNotFound:
		return fault.FileMissing, fault.Text("there is no such %s, or this sign-in cannot see it; check its name", map[string]string{s3: "bucket", blobs: "container", oneLake: "workspace"}[b.service])
	case hasCode(err, "InvalidObjectState", "BlobArchived"):
		return fault.FileUnreadable, fault.Text("it is archived; restore it first")
	case hasCode(err, "RequestTimeTooSkewed"):
		return fault.FileUnreadable, fault.Text("this machine's clock is too far from the service's; set it")
	case status == http.StatusUnauthorized, status == http.StatusForbidden, hasCode(err, "ExpiredToken", "InvalidToken", "InvalidTokenId"):
		return fault.FileUnreadable, fault.Text("access was refused (HTTP %d); %s", status, b.api.advice())
	case status < http.StatusBadRequest:
		return fault.ConnectionFailed, fault.Text("the service sent the request elsewhere (HTTP %d), which is not followed; check the endpoint and the region", status)
	case b.service == oneLake:
		return fault.FileUnreadable, fault.Text("OneLake did not take the address (HTTP %d); give both the workspace and the item by their ids", status)
	}
	return fault.FileUnreadable, fault.Text("the service did not take the request (HTTP %d); check the address, the endpoint and the region", status)
}

func unreached(err error) fault.Message {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unknown := errors.AsType[*net.DNSError](err)
	switch {
	case untrusted:
		return fault.Text("the service's certificate is not trusted; for an endpoint of your own, give its authority with %s", option.TLSCA)
	case unknown:
		return fault.Text("the service's host was not found; check the account or the endpoint, and the network")
	case errors.Is(err, http.ErrSchemeMismatch):
		return fault.Text("the service does not speak TLS; start its endpoint with http://")
	case errors.Is(err, errStrange):
		return fault.Text("the answer was not that of object storage; check the endpoint, and any proxy in the way")
	case errors.Is(err, errSilent):
		return fault.Text("the service did not answer in time; check the network, or raise %s", option.ConnectTimeout)
	}
	return fault.Text("the connection failed or broke off %d times; check the endpoint, the network and HTTPS_PROXY", attempts)
}
