package storage

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
)

const connectionVariable = "AZURE_STORAGE_CONNECTION_STRING"

// account is where the Blob API is, and the key or SAS for it, if any. OneLake has no name.
type account struct {
	name, endpoint, key, signature string
	// source is where the settings came from, for messages.
	source string
}

func (a account) usesToken() bool { return a.key == "" && a.signature == "" }

// accountOf takes from the environment only what is meant for the account of an address.
func accountOf(at origin) (account, error) {
	found := account{name: at.account}
	if at.service == blobs {
		for _, set := range []account{fromConnectionString(), fromVariables()} {
			if set.name+set.endpoint != "" && (at.account == "" || at.account == set.name) {
				found = set
				break
			}
			if set.name == "" && set.endpoint == "" && !set.usesToken() {
				return found, fault.New(fault.Usage, "the key or SAS in %s does not say which account it is for; add the account's name, as in AZURE_STORAGE_ACCOUNT", set.source)
			}
		}
	} else if at.host == "" {
		found.endpoint, found.source = cmp.Or(os.Getenv(oneLakeVariable), "https://"+oneLakeHost), oneLakeVariable
	}
	switch {
	case found.endpoint != "":
	case at.host != "":
		found.endpoint = "https://" + at.host
	case accountName.MatchString(found.name):
		found.endpoint = "https://" + found.name + ".blob.core.windows.net"
	default:
		return found, invalid("it names no account; write az://container@account/path, or set AZURE_STORAGE_ACCOUNT to the account's name, or %s", connectionVariable)
	}
	if at.signature != "" {
		found.key, found.signature, found.source = "", at.signature, "the address"
	}
	return found, nil
}

// fromVariables reads the Azure CLI's names, and those that delta-rs and fsspec have for them.
func fromVariables() account {
	get := func(name string) string { return strings.TrimSpace(os.Getenv("AZURE_STORAGE_" + name)) }
	return account{
		name: strings.ToLower(cmp.Or(get("ACCOUNT"), get("ACCOUNT_NAME"))), endpoint: get("SERVICE_ENDPOINT"),
		key: cmp.Or(get("KEY"), get("ACCOUNT_KEY")), signature: get("SAS_TOKEN"), source: "the AZURE_STORAGE_ variables",
	}
}

// fromConnectionString is needed since the library does not tell which account a string is for.
func fromConnectionString() account {
	fields := map[string]string{}
	for field := range strings.SplitSeq(os.Getenv(connectionVariable), ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(field), "=")
		fields[strings.ToLower(name)] = value
	}
	a := account{name: fields["accountname"], endpoint: fields["blobendpoint"], key: fields["accountkey"], signature: fields["sharedaccesssignature"], source: connectionVariable}
	if suffix := fields["endpointsuffix"]; a.endpoint == "" && a.name != "" && suffix != "" {
		a.endpoint = "https://" + a.name + ".blob." + suffix
	}
	if endpoint, err := url.Parse(a.endpoint); err == nil && a.name == "" && azureHost.MatchString(endpoint.Hostname()) {
		a.name, _, _ = strings.Cut(endpoint.Host, ".")
	}
	return a
}

// url is that of a container. own is set if the host is not Microsoft's.
func (a account) url(container string) (address string, own bool, err error) {
	endpoint, err := parseEndpoint(a.endpoint, a.source)
	if err != nil {
		return "", false, err
	}
	host := endpoint.Hostname()
	if a.usesToken() && endpoint.Scheme != "https" && !net.ParseIP(host).IsLoopback() {
		return "", false, fault.New(fault.Usage, "the endpoint in %s must be an https:// address, as the token is sent there; correct or unset it", a.source)
	}
	if address = endpoint.String() + "/" + url.PathEscape(container); a.key == "" && a.signature != "" {
		address += "?" + strings.TrimPrefix(a.signature, "?")
	}
	return address, !azureHost.MatchString(host), nil
}
