// Package azure gets Microsoft Entra tokens, and asks the Fabric REST API where an item is served.
package azure

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

// Resource is a service that takes its own tokens.
type Resource struct {
	url string
	// Variable is the environment variable that usually holds its token.
	Variable string
}

// URL is what a token for the resource is asked for by.
func (r Resource) URL() string { return r.url }

// The services.
var (
	SQL    = Resource{"https://database.windows.net/", "SQL_ACCESS_TOKEN"}
	Fabric = Resource{"https://api.fabric.microsoft.com", "FABRIC_ACCESS_TOKEN"}
	// Storage is also OneLake.
	Storage = Resource{"https://storage.azure.com", "STORAGE_ACCESS_TOKEN"}
)

// SQLAt is SQL in the cloud of a host. The national clouds take tokens of their own.
func SQLAt(host string) Resource {
	for _, cloud := range []string{"database.usgovcloudapi.net", "database.chinacloudapi.cn"} {
		if strings.HasSuffix(strings.TrimSuffix(strings.ToLower(host), "."), "."+cloud) {
			return Resource{"https://" + cloud + "/", SQL.Variable}
		}
	}
	return SQL
}

// TokenRequest says where a token comes from: the variable, else the Login, else for storage the AZURE_ variables, else the Azure CLI.
type TokenRequest struct {
	Resource Resource
	// Variable replaces the resource's own, if set.
	Variable string
	Tenant   string
	Login    Login
}

var (
	// On Windows az is a batch file, whose arguments cmd.exe parses again.
	tenantForm   = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.-]*$`)
	variableForm = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`)
)

// Validate refuses a request without repeating it, as a token may stand where its variable's name belongs.
func (r TokenRequest) Validate() error {
	if r.Variable != "" && !variableForm.MatchString(r.Variable) {
		return fault.New(fault.Usage, "%s and its like take the name of an environment variable, not a token; export the token and give the name", option.TokenEnv)
	}
	if r.Tenant != "" && !tenantForm.MatchString(r.Tenant) {
		return fault.New(fault.Usage, "a tenant is an id or a domain, of letters, digits, dots and hyphens; correct it")
	}
	return nil
}

// InEnvironment reports whether the token is in a variable, so that the Azure CLI is not asked.
func (r TokenRequest) InEnvironment() bool { return r.exported() != "" }

func (r TokenRequest) exported() string {
	return strings.TrimPrefix(strings.TrimSpace(os.Getenv(cmp.Or(r.Variable, r.Resource.Variable))), "Bearer ")
}

// Holder refers to the token's variable. A name that the user gave is not repeated, as it may be a secret.
func (r TokenRequest) Holder() fault.Message {
	if r.Variable != "" {
		return fault.Text("the variable named by %s or its like", option.TokenEnv)
	}
	return fault.Text("%s", r.Resource.Variable)
}

// Tokens hands out tokens, and remembers those it minted until they near their end.
// The zero value is ready for concurrent use.
type Tokens struct {
	mutex  sync.Mutex
	minted map[TokenRequest]azcore.AccessToken
}

// Get returns a token.
func (t *Tokens) Get(ctx context.Context, request TokenRequest) (string, error) {
	if err := request.Validate(); err != nil {
		return "", err
	}
	if token := cmp.Or(request.exported(), request.Login.Token); token != "" {
		return token, nil
	}

	// One call at a time, so that two sides in one tenant share it.
	t.mutex.Lock()
	defer t.mutex.Unlock()
	key := TokenRequest{Resource: request.Resource, Tenant: request.Tenant, Login: request.Login}
	if known, ok := t.minted[key]; ok && time.Until(known.ExpiresOn) > 2*time.Minute {
		return known.Token, nil
	}
	fresh, err := mint(ctx, request)
	if err != nil {
		return "", err
	}
	if t.minted == nil {
		t.minted = map[TokenRequest]azcore.AccessToken{}
	}
	t.minted[key] = fresh
	return fresh.Token, nil
}

// FindCLI looks for the Azure CLI on PATH. On Windows that finds az.cmd, and never one in the current folder.
func FindCLI() (path string, found bool) {
	path, err := exec.LookPath("az")
	return path, err == nil
}

// A cold start of the CLI can take most of a minute.
const mintTimeout = 90 * time.Second

// mint asks the CLI unless it was told of another identity. Unasked, the default chain would probe for a managed one, and could sign in as someone else.
func mint(ctx context.Context, request TokenRequest) (token azcore.AccessToken, err error) {
	if request.Login.Secret != "" {
		return request.Login.mint(ctx, request.Resource)
	}
	if request.Resource == Storage && identityIsSet() {
		return mintByChain(ctx, request)
	}
	variable := request.Holder()
	if _, found := FindCLI(); !found {
		return token, fault.New(fault.AzUnavailable, "no token is set and the Azure CLI is not on PATH; set %s, or install the CLI and run 'az login'", variable)
	}
	limited, cancel := context.WithTimeout(ctx, mintTimeout)
	defer cancel()
	cli, err := azidentity.NewAzureCLICredential(&azidentity.AzureCLICredentialOptions{TenantID: request.Tenant})
	if err == nil {
		token, err = cli.GetToken(limited, policy.TokenRequestOptions{Scopes: []string{request.Resource.url + "/.default"}})
	}
	switch _, refused := errors.AsType[*azidentity.AuthenticationFailedError](err); {
	case ctx.Err() != nil:
		return token, ctx.Err()
	case err != nil && limited.Err() != nil:
		return token, fault.New(fault.AzUnavailable, "the Azure CLI did not answer in time; check 'az account get-access-token', or set %s", variable)
	case refused:
		return token, fault.New(fault.AzUnavailable, "the Azure CLI gave no token for %s; %s, or set %s", request.Resource.url, remedy(err.Error()), variable)
	case err != nil || token.Token == "":
		return token, fault.New(fault.AzUnavailable, "the Azure CLI's answer held no token; check 'az account get-access-token', or set %s", variable)
	}
	return token, nil
}

var entraError = regexp.MustCompile(`\bAADSTS\d{4,8}\b`)

// remedy repeats nothing of what the CLI printed but Entra's code, since the rest names accounts and tenants.
func remedy(printed string) fault.Message {
	switch code := entraError.FindString(printed); {
	case strings.Contains(printed, "Tenant shouldn't be specified"):
		return fault.Text("it takes no tenant for a managed identity or in Cloud Shell, so leave %s out", option.Tenant)
	case code != "":
		return fault.Text("Entra answered %s, so run 'az login' again (with the same %s)", code, option.Tenant)
	default:
		return fault.Text("run 'az login' (with the same %s, and --allow-no-subscriptions if the account has only Fabric)", option.Tenant)
	}
}
