// Package storage lists and downloads the objects of S3, Azure Storage and OneLake. It can only GET.
// An error is a *fault.Error, a context's, or fs.ErrNotExist for an object that is not there.
package storage

import (
	"context"
	"crypto/tls"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/connect/tlsca"
	"github.com/sqlparity/sqlparity/internal/fault"
)

// Options say how storage is reached.
type Options struct {
	// Timeout is how long a request may go without an answer, or a download without a byte.
	Timeout time.Duration
	// CAFile and TrustCertificate hold only for an endpoint that the user set.
	CAFile           string
	TrustCertificate bool
	Tokens           *azure.Tokens
	Tenant           string
}

// Parallel is how many requests a bucket has open at most.
const Parallel = 16

// Bucket is a bucket, a container or a workspace. Several goroutines may use it.
type Bucket struct {
	origin
	api     api
	tenant  string
	timeout time.Duration
	slots   chan struct{}
}

// api is the two requests of a service, each tried once. An answer that is no success is a *refusal.
type api interface {
	// list returns a page of what is directly below a prefix, by full keys, and the marker of any next page.
	list(ctx context.Context, prefix, marker string) (objects []Object, next string, err error)
	// get asks for so many bytes, or with 0 for all. It may fail unless the object has the version, if one is given.
	get(ctx context.Context, key, version string, offset, count int64) (*http.Response, error)
	// advice says what to do about a sign-in that was refused.
	advice() fault.Message
}

// Object is a file or a folder.
type Object struct {
	Name     string
	Folder   bool
	Size     int64
	Modified time.Time
	// Version is the ETag, without quotes.
	Version string
}

// Open finds the endpoint and the credentials of an address, and returns its key as the service spells it.
func Open(ctx context.Context, at Address, options Options) (b *Bucket, key string, err error) {
	b = &Bucket{origin: at.origin, tenant: options.Tenant, timeout: options.Timeout, slots: make(chan struct{}, Parallel)}
	if at.service == s3 {
		b.api, err = openS3(ctx, at.origin, options)
	} else {
		b.api, err = openBlobs(ctx, &b.origin, options)
	}
	if key = at.Key; err == nil && at.service == oneLake {
		key, err = b.withItemType(ctx, key)
	}
	return b, key, err
}

// Name is what messages call a key.
func (b *Bucket) Name(key string) string { return b.name(key) }

// Same reports whether two buckets are one, with one sign-in.
func (b *Bucket) Same(other *Bucket) bool {
	return b.origin == other.origin && b.tenant == other.tenant
}

// Holds reports whether a URL, such as one in a Delta log, lies in the bucket.
func (b *Bucket) Holds(address *url.URL) bool {
	root := (&url.URL{Scheme: address.Scheme, User: address.User, Host: address.Host}).String() + "/any"
	at, err := Parse(root)
	return err == nil && Names(root) && at.Key == "any" && at.service == b.service && at.container == b.container && (at.account == "" || at.account == b.account)
}

// List returns what is directly in a folder, by name, or nothing if there is no such folder.
func (b *Bucket) List(ctx context.Context, folder string) ([]Object, error) {
	prefix := strings.TrimPrefix(folder+"/", "/")
	var all []Object
	for marker, seen := "", map[string]bool{}; !seen[marker]; {
		seen[marker] = true
		var page []Object
		var next string
		err := b.retry(ctx, func(ctx context.Context, _ func()) (err error) {
			page, next, err = b.api.list(ctx, prefix, marker)
			return err
		})
		switch all = append(all, page...); {
		case isMissing(err) && marker == "":
			return nil, nil
		case err != nil:
			return nil, b.failure(ctx, "list", folder, err)
		case next == "":
			return b.children(folder, strings.Count(prefix, "/"), all)
		}
		marker = next
	}
	return nil, b.failure(ctx, "list", folder, errStrange)
}

// children names objects by their keys' part at a depth, since OneLake may spell the parts before it another way.
// It leaves out the empty objects with which tools mark a folder.
func (b *Bucket) children(folder string, depth int, objects []Object) ([]Object, error) {
	byName := map[string]Object{}
	for _, object := range objects {
		parts := strings.SplitN(object.Name, "/", depth+2)
		object.Folder = object.Folder || len(parts) == depth+2
		switch {
		case len(parts) <= depth, object.Size == 0 && (len(parts) == depth+1 && parts[depth] == "" || strings.HasSuffix(object.Name, "_$folder$")):
		case !isName(parts[depth]):
			return nil, fault.New(fault.FileUnreadable, "%s holds a file or folder whose name is empty, . or .., which cannot be read; rename it", b.name(folder))
		// OneLake's pages do not say how its Blob API lists a shortcut, and a table must not pass for an empty file.
		case object.Folder, b.service == oneLake && object.Size == 0 && parts[depth][0] != '_' && !strings.Contains(parts[depth], "."):
			byName[parts[depth]+"/"] = Object{Name: parts[depth], Folder: true}
		default:
			object.Name, object.Version = parts[depth], strings.Trim(object.Version, `"`)
			byName[object.Name] = object
		}
	}
	maps.DeleteFunc(byName, func(name string, object Object) bool { return object.Size == 0 && byName[name+"/"].Folder })
	return slices.SortedFunc(maps.Values(byName), func(a, b Object) int { return strings.Compare(a.Name, b.Name) }), nil
}

// newClient follows no redirect, which could take a credential to another host. own is set for an endpoint that the user set.
func newClient(options Options, own bool) (*http.Client, error) {
	settings := &tls.Config{InsecureSkipVerify: own && options.TrustCertificate} //nolint:gosec // The user asked for it.
	var err error
	if own {
		settings.RootCAs, err = tlsca.Load(options.CAFile)
	}
	return &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: settings, DisableCompression: true,
			MaxIdleConnsPerHost: Parallel, IdleConnTimeout: 30 * time.Second,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}, err
}

// parseEndpoint reads the value of a setting, and does not repeat it.
func parseEndpoint(text, setting string) (*url.URL, error) {
	endpoint, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || endpoint.Host == "" || endpoint.User != nil || endpoint.RawQuery != "" || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return nil, fault.New(fault.Usage, "the endpoint in %s is not in the form https://host or http://host:port; correct or unset it", setting)
	}
	return endpoint, nil
}

// discard lets the connection be used again.
func discard(body io.ReadCloser) {
	_, _ = io.CopyN(io.Discard, body, 4<<10)
	_ = body.Close()
}
