package storage

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// The services, by the scheme with which their addresses are printed.
const (
	s3      = "s3"
	blobs   = "az"
	oneLake = "onelake"
)

var schemes = map[string]string{
	"s3": s3, "s3a": s3, "s3n": s3, "onelake": oneLake,
	"az": blobs, "azure": blobs, "abfs": blobs, "abfss": blobs, "wasb": blobs, "wasbs": blobs,
}

// Address is a file, a folder or a pattern in storage.
type Address struct {
	// Key is the path in the bucket, with no slash at either end. Folder is set if it was typed with one at its end.
	Key    string
	Folder bool

	origin
}

// origin is a bucket, a container or a workspace, and what the address says of how to reach it.
type origin struct {
	service, container string
	// These are never printed. The host is that of the Blob API.
	profile, account, host, signature string
}

// String leaves out the account, the host and any signature.
func (a Address) String() string { return a.name(a.Key) }

func (o origin) name(key string) string {
	container := o.container
	if o.service == s3 && strings.Contains(container, ".") {
		// It may be an endpoint in the wrong place.
		container = "..."
	}
	return strings.TrimSuffix(o.service+"://"+container+"/"+key, "/")
}

var (
	// azureHost matches the hosts that Microsoft keeps for storage. No other is sent a token unless a variable names it.
	azureHost = regexp.MustCompile(`^(?:[a-z0-9-]+\.){1,2}(?:(?:dfs|blob)\.(?:core\.(?:windows\.net|usgovcloudapi\.net|chinacloudapi\.cn)|storage\.azure\.net|fabric\.microsoft\.com)|onelake\.fabric\.microsoft\.com)$`)
	// A question mark alone is a wildcard.
	query         = regexp.MustCompile(`\?[\w-]+=`)
	credential    = regexp.MustCompile(`(?i)\b(sig|signature|accountkey|x-amz-[\w-]+)(=|%3D)`)
	bucketName    = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)
	containerName = regexp.MustCompile(`^\$?[A-Za-z0-9][\w-]*$`)
	accountName   = regexp.MustCompile(`^[a-z0-9]{3,24}$`)
)

// Names reports whether text is meant as an address in storage.
func Names(text string) bool {
	scheme, rest, isURL := strings.Cut(strings.ToLower(text), "://")
	host, _, _ := strings.Cut(rest, "/")
	return isURL && (schemes[scheme] != "" || scheme == "https" && azureHost.MatchString(host))
}

// Parse reads text that Names accepts. Its errors repeat none of it.
func Parse(text string) (a Address, err error) {
	scheme, rest, _ := strings.Cut(text, "://")
	if at := query.FindStringIndex(rest); at != nil {
		rest, a.signature = rest[:at[0]], rest[at[0]+1:]
	}
	authority, key, _ := strings.Cut(rest, "/")
	if a.service = schemes[strings.ToLower(scheme)]; a.service == "" {
		a.service, key = blobs, unescaped(key)
	}
	a.Key = key
	switch a.service {
	case s3:
		err = a.readBucket(authority)
	case oneLake:
		a.container = unescaped(authority)
	default:
		err = a.readContainer(authority)
	}
	a.Key, a.Folder = strings.CutSuffix(a.Key, "/")
	switch {
	case err != nil:
	case credential.MatchString(rest), a.signature != "" && (a.service == s3 || !credential.MatchString(a.signature)):
		err = invalid("it has parameters that are not a whole Azure SAS; leave them out, and give credentials in the environment")
	case a.service == oneLake && (a.Key == "" || !isName(a.container) || strings.ContainsAny(a.container, "/@:")):
		err = invalid("write it as onelake://Workspace/Item/Tables/name")
	case a.Key != "" && slices.ContainsFunc(strings.Split(a.Key, "/"), func(part string) bool { return !isName(part) }):
		err = invalid("a part of its path is empty, . or ..; write the path in full")
	}
	return a, err
}

func (a *Address) readBucket(authority string) error {
	if a.container = authority; strings.Contains(authority, "@") {
		a.profile, a.container, _ = strings.Cut(authority, "@")
	}
	if !bucketName.MatchString(a.container) || strings.Contains(a.profile, ":") {
		return invalid("write it as s3://bucket/path, with the endpoint in AWS_ENDPOINT_URL and the keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	return nil
}

// readContainer takes container, container@account, container@host, and a host before the container.
func (a *Address) readContainer(authority string) error {
	container, host, hasHost := strings.Cut(authority, "@")
	if !hasHost && strings.Contains(authority, ".") {
		host, hasHost = authority, true
		container, a.Key, _ = strings.Cut(a.Key, "/")
	}
	a.container, host = unescaped(container), strings.ToLower(host)
	switch {
	case !hasHost, accountName.MatchString(host):
		a.account = host
	case !azureHost.MatchString(host):
		return invalid("its host is not one of Azure Storage or OneLake; write az://container/path, and give any other endpoint in %s", connectionVariable)
	default:
		a.account, _, _ = strings.Cut(host, ".")
		a.host = strings.Replace(host, ".dfs.", ".blob.", 1)
	}
	if strings.HasSuffix(host, ".fabric.microsoft.com") {
		if a.service, a.account = oneLake, ""; a.host == oneLakeHost {
			a.host = ""
		}
	} else if !containerName.MatchString(a.container) {
		return invalid("write it as abfss://container@account.dfs.core.windows.net/path or az://container/path")
	}
	return nil
}

func invalid(format string, args ...any) error {
	return fault.New(fault.SideInvalid, "the address in storage is not valid: %s", fault.Text(format, args...))
}

// isName reports whether a part of a key stays what it is when paths are joined.
func isName(part string) bool { return part != "" && part != "." && part != ".." }

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
