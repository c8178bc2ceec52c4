package azure

import (
	"cmp"
	"context"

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

// principalOptions are set by tests, which reach no server.
var principalOptions *azidentity.ClientSecretCredentialOptions

// mint signs in as the service principal.
func (l Login) mint(ctx context.Context, resource Resource) (token azcore.AccessToken, err error) {
	principal, err := azidentity.NewClientSecretCredential(l.Tenant, l.Client, l.Secret, principalOptions)
	if err == nil {
		token, err = principal.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{resource.url + "/.default"}})
	}
	if err != nil {
		return token, cmp.Or(ctx.Err(), fault.New(fault.ConnectionFailed, "the service principal could not sign in (%s); check its tenant_id, client_id and client_secret, or set %s",
			cmp.Or(entraError.FindString(err.Error()), "Entra gave no code"), resource.Variable))
	}
	return token, nil
}
