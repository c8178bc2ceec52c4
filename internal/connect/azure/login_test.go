package azure

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
)

// entra answers in place of the network.
type entra struct{}

func (entra) Do(r *http.Request) (*http.Response, error) {
	w, tenant := httptest.NewRecorder(), "https://"+r.URL.Host+"/mill"
	switch {
	case r.Method == http.MethodGet:
		_, _ = w.WriteString(`{"token_endpoint": "` + tenant + `/token", "authorization_endpoint": "` + tenant + `/authorize", "issuer": "` + tenant + `/v2.0"}`)
	case r.FormValue("client_secret") == "right-5ecret" && strings.Contains(r.FormValue("scope"), SQL.url):
		_, _ = w.WriteString(`{"access_token": "minted", "expires_in": 3600}`)
	default:
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = w.WriteString(`{"error": "invalid_client", "error_description": "AADSTS7000215: wrong-5ecret is not valid"}`)
	}
	response := w.Result()
	response.Request = r
	return response, nil
}

func TestLoginOfAProfile(t *testing.T) {
	t.Setenv(SQL.Variable, "")
	principalOptions = &azidentity.ClientSecretCredentialOptions{ClientOptions: azcore.ClientOptions{Transport: entra{}}, DisableInstanceDiscovery: true}
	defer func() { principalOptions = nil }()
	var tokens Tokens
	for login, want := range map[Login]string{
		{Token: "given"}: "given",
		{Tenant: "mill", Client: "app", Secret: "right-5ecret"}: "minted",
		{Tenant: "mill", Client: "app", Secret: "wrong-5ecret"}: "could not sign in (AADSTS7000215)",
	} {
		got, err := tokens.Get(t.Context(), TokenRequest{Resource: SQL, Login: login})
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "5ecret") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
