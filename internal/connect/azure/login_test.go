package azure

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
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
	case r.FormValue("client_secret")+r.FormValue("client_assertion") == "right-5ecret" && strings.Contains(r.FormValue("scope"), Storage.url):
		_, _ = w.WriteString(`{"access_token": "for storage", "expires_in": 3600}`)
	default:
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = w.WriteString(`{"error": "invalid_client", "error_description": "AADSTS7000215: wrong-5ecret is not valid"}`)
	}
	response := w.Result()
	response.Request = r
	return response, nil
}

func fakeEntra(t *testing.T) {
	t.Helper()
	clientOptions.Transport = entra{}
	t.Cleanup(func() { clientOptions = azcore.ClientOptions{} })
}

func TestLoginOfAProfile(t *testing.T) {
	t.Setenv(SQL.Variable, "")
	fakeEntra(t)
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

func TestStorageTakesTheIdentityOfTheEnvironment(t *testing.T) {
	fakeEntra(t)
	file := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(file, []byte("right-5ecret"), 0o600); err != nil {
		t.Fatal(err)
	}
	for setting, want := range map[[2]string]string{
		{"AZURE_CLIENT_SECRET", "right-5ecret"}: "for storage",
		{"AZURE_FEDERATED_TOKEN_FILE", file}:    "for storage",
		{"AZURE_CLIENT_SECRET", "wrong-5ecret"}: "could not sign in (AADSTS7000215)",
		{"AZURE_TOKEN_CREDENTIALS", "5ecret"}:   "could not sign in",
	} {
		t.Run(setting[0], func(t *testing.T) {
			for _, name := range append([]string{Storage.Variable, SQL.Variable, "PATH"}, identityVariables...) {
				t.Setenv(name, "")
				_ = os.Unsetenv(name)
			}
			t.Setenv("AZURE_TENANT_ID", "mill")
			t.Setenv("AZURE_CLIENT_ID", "app")
			t.Setenv(setting[0], setting[1])
			got, err := new(Tokens).Get(t.Context(), TokenRequest{Resource: Storage})
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, want) || strings.Contains(got, "5ecret") {
				t.Errorf("got %s, want %s", got, want)
			}
			if _, err := new(Tokens).Get(t.Context(), TokenRequest{Resource: SQL}); err == nil || !strings.Contains(err.Error(), "not on PATH") {
				t.Errorf("SQL did not ask the CLI: %v", err)
			}
		})
	}
}
