package profile

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/connect/mssql"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
)

// readSQLServer also reads Azure SQL's and Fabric's connections.
func readSQLServer(c *Connection, s Settings, _ string) error {
	parameters := signIn(c, s)
	if workspace := cmp.Or(s.Text("workspace_id"), s.Text("workspace_name", "workspace")); workspace != "" && s.Text("host", "server") == "" {
		c.Server = location.Secret("fabric " + workspace)
		c.address = func(database string) string { return "fabric://" + workspace + "/" + database }
		return nil
	}
	host, port, err := c.server(s)
	if err != nil {
		return err
	}
	// As in ODBC, an instance or a port beside the host overrides the port.
	if host = strings.TrimPrefix(host, "tcp:"); port != "" && !strings.ContainsAny(host, `\,:`) {
		host += ":" + port
	}
	if _, valid := mssql.NewAddress(host, "any"); !valid {
		return fault.New(fault.ConfigInvalid, `has a host that is not written as host, host,port or host\instance; correct it`)
	}
	if s.Is(false, "encrypt") {
		parameters["encrypt"] = "false"
	}
	if s.Is(true, "trust_cert", "TrustServerCertificate", "trust_server_certificate") {
		parameters["trustservercertificate"] = "true"
	}
	c.address = func(database string) string {
		return mssql.Scheme + strings.ReplaceAll(host, " ", "") + "/" + url.PathEscape(cmp.Or(database, "master")) + query(parameters)
	}
	return nil
}

// signIn returns the parameters of a SQL or Windows login, or notes how to get a token.
// For the methods that it does not name, the token comes from where it does for any other side.
func signIn(c *Connection, s Settings) map[string]string {
	method := strings.ToLower(cmp.Or(s.Text("authentication", "auth"), s.Get("odbc_properties").Text("Authentication")))
	c.Login.Tenant = s.Text("tenant_id")
	switch method = strings.TrimPrefix(method, "activedirectory"); {
	case s.Is(true, "windows_login", "trusted_connection"):
		return map[string]string{"authenticator": "winsspi"}
	case method == "" || method == "sql" || method == "sqlpassword":
		user, password := login(s)
		return map[string]string{"user id": user, "password": password}
	case method == "serviceprincipal":
		user, password := login(s)
		c.Login.Client, c.Login.Secret = cmp.Or(s.Text("client_id", "app_id"), user), cmp.Or(s.Text("client_secret", "app_secret"), password)
	case method == "environment":
		c.Login = azure.Login{Tenant: os.Getenv("AZURE_TENANT_ID"), Client: os.Getenv("AZURE_CLIENT_ID"), Secret: os.Getenv("AZURE_CLIENT_SECRET")}
	case method == "accesstoken":
		c.Login.Token = s.Text("access_token")
	}
	return map[string]string{}
}
