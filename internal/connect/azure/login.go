package azure

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// Login is how a project's profile signs in: as a service principal, or with a token for SQL.
// With neither, its Tenant is the Azure CLI's.
type Login struct {
	Tenant, Client, Secret, Token string
}

// clientOptions are set by tests, which reach no server.
var clientOptions azcore.ClientOptions

// mint signs in as the service principal.
func (l Login) mint(ctx context.Context, resource Resource) (token azcore.AccessToken, err error) {
	principal, err := azidentity.NewClientSecretCredential(l.Tenant, l.Client, l.Secret, &azidentity.ClientSecretCredentialOptions{ClientOptions: clientOptions})
	if err == nil {
		token, err = principal.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{resource.url + "/.default"}})
	}
	if err != nil {
		return token, cmp.Or(ctx.Err(), fault.New(fault.ConnectionFailed, "the service principal could not sign in (%s); check its tenant_id, client_id and client_secret, or set %s",
			cmp.Or(entraError.FindString(err.Error()), "Entra gave no code"), resource.Variable))
	}
	return token, nil
}

// identityVariables are those by which Azure's libraries are given a service principal or a workload identity, or are told what to try.
var identityVariables = []string{"AZURE_TOKEN_CREDENTIALS", "AZURE_CLIENT_SECRET", "AZURE_CLIENT_CERTIFICATE_PATH", "AZURE_FEDERATED_TOKEN_FILE"}

func identityIsSet() bool {
	return slices.ContainsFunc(identityVariables, func(name string) bool { return os.Getenv(name) != "" })
}

// mintByChain signs in as Azure's libraries do by default.
func mintByChain(ctx context.Context, request TokenRequest) (token azcore.AccessToken, err error) {
	options := &azidentity.DefaultAzureCredentialOptions{ClientOptions: clientOptions, AdditionallyAllowedTenants: []string{request.Tenant}}
	limited, cancel := context.WithTimeout(ctx, mintTimeout)
	defer cancel()
	chain, err := azidentity.NewDefaultAzureCredential(options)
	if err == nil {
		token, err = chain.GetToken(limited, policy.TokenRequestOptions{Scopes: []string{request.Resource.url + "/.default"}, TenantID: request.Tenant})
	}
	if err != nil {
		return token, cmp.Or(ctx.Err(), fault.New(fault.ConnectionFailed, "the identity that the AZURE_ variables name could not sign in (%s); check them, unset them to use the Azure CLI, or set %s",
			cmp.Or(entraError.FindString(err.Error()), "Entra gave no code"), request.Holder()))
	}
	return token, nil
}
