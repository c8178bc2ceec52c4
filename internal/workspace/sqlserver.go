package workspace

import (
	"cmp"
	"context"
	"regexp"
	"sync"

	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/connect/mssql"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
)

// SQLServer is a database on SQL Server, Azure SQL or Fabric, to which several goroutines can connect.
type SQLServer struct {
	// Item is set for a fabric:// side. Locate then fills in the Address, and the workspace's display name.
	Item                  azure.Item
	Address               mssql.Address
	FabricWorkspace       string
	Tokens                *azure.Tokens
	SQLToken, FabricToken azure.TokenRequest

	options mssql.Options
	mutex   sync.Mutex
}

var sqlServerScheme = regexp.MustCompile(`(?i)^(sqlserver|fabric)://`)

// SQLServer returns nil for a location that is not in the form of one. It opens no connection. role is such as "the target".
func (w Workspace) SQLServer(at location.Location, role string, identity Identity) (*SQLServer, error) {
	item, isItem := azure.ParseItem(string(at.Address))
	address, isAddress := mssql.ParseAddress(string(at.Address))
	switch {
	case isItem:
		address = mssql.Address{}
	case isAddress:
		item = azure.Item{}
	case sqlServerScheme.MatchString(string(at.Address)):
		return nil, fault.New(fault.SideInvalid, "the URL of %s is not fabric://Workspace/Item or sqlserver://user:password@host/database; "+
			"percent-encode any symbols in the password", role)
	default:
		return nil, nil
	}
	server, err := w.SignIn(identity)
	server.Item, server.Address, server.SQLToken.Resource = item, address, azure.SQLAt(address.Host())
	server.options = mssql.Options{
		Role: role, ConnectTimeout: w.ConnectTimeout, QueryTimeout: w.QueryTimeout,
		ReadOnlyIntent: w.ReadOnlyIntent, TrustCertificate: w.TrustCertificate, CAFile: w.CAFile,
	}
	return server, err
}

// SignIn returns a server that has its tokens' settings, and no address yet.
func (w Workspace) SignIn(identity Identity) (*SQLServer, error) {
	identity = identity.or(w.Identity)
	server := &SQLServer{
		Tokens:      w.tokens,
		SQLToken:    azure.TokenRequest{Resource: azure.SQL, Variable: identity.TokenVariable, Tenant: identity.Tenant, Login: identity.login},
		FabricToken: azure.TokenRequest{Resource: azure.Fabric, Variable: identity.FabricTokenVariable, Tenant: identity.Tenant, Login: identity.login},
	}
	// A profile's token is for SQL alone.
	server.FabricToken.Login.Token = ""
	return server, cmp.Or(server.SQLToken.Validate(), server.FabricToken.Validate())
}

// Connect asks for a token each time, so a run can outlast one.
func (s *SQLServer) Connect(ctx context.Context) (*mssql.Session, error) {
	options := s.options
	err := s.Locate(ctx)
	if err == nil && !s.Address.HasLogin() {
		options.Token, err = s.Tokens.Get(ctx, s.SQLToken)
	}
	if err != nil {
		return nil, about(options.Role, err)
	}
	return mssql.Connect(ctx, s.Address, options)
}

// Locate looks a Fabric item up, once.
func (s *SQLServer) Locate(ctx context.Context) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.Address.Database != "" {
		return nil
	}
	client, err := s.fabric(ctx)
	if err != nil {
		return err
	}
	endpoint, err := client.Resolve(ctx, s.Item)
	if err != nil {
		return err
	}
	return s.settle(endpoint)
}

func (s *SQLServer) fabric(ctx context.Context) (*azure.Client, error) {
	token, err := s.Tokens.Get(ctx, s.FabricToken)
	if err != nil {
		return nil, err
	}
	return azure.NewClient(token)
}

func (s *SQLServer) settle(endpoint azure.Endpoint) error {
	address, ok := mssql.NewAddress(endpoint.Server, endpoint.Database)
	if !ok {
		return fault.New(fault.ConnectionFailed, "the Fabric API gave a SQL endpoint in a form that is not known; give the side as host/database")
	}
	s.Address, s.FabricWorkspace = address, endpoint.Item.Workspace
	return nil
}

// about says which side an error concerns.
func about(role string, err error) error {
	return fault.Wrap(err, "for %s, %s", role, fault.From(err).Message)
}

// takenForServer is for the failure of an a/b that may have been meant as a path.
func takenForServer(err error, subject, missing string) error {
	return fault.Wrap(err, "%s. %s was taken for host/database, as there is no such %s", fault.From(err).Message, subject, missing)
}
