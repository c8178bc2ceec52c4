package app

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/azure"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/mssql"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/catalog"
)

// openLive prepares a side on a server. text may hold a host and a password, so no error repeats it.
func (a *Access) openLive(s *openSide, text string) error {
	item, isItem := azure.ParseItem(text)
	address, isAddress := mssql.ParseAddress(text)
	switch {
	case !isItem && !isAddress:
		return fault.New(fault.SideInvalid, "the %s is not a folder, host/database, fabric://Workspace/Item or sqlserver://user:password@host/database; "+
			"in a URL, percent-encode any symbols in the password", s.role)
	case a.Offline:
		return fault.New(fault.SideInvalid, "the %s names a database, and diff opens no connection; use compare", s.role)
	}
	sqlToken := azure.TokenRequest{Resource: azure.SQL, Variable: s.TokenVariable, Tenant: s.Tenant}
	fabricToken := azure.TokenRequest{Resource: azure.Fabric, Variable: s.FabricTokenVariable, Tenant: s.Tenant}
	for _, request := range []azure.TokenRequest{sqlToken, fabricToken} {
		if err := request.Validate(); err != nil {
			return err
		}
	}
	if a.tokens == nil {
		a.tokens = &azure.Tokens{}
	}

	s.load = func(ctx context.Context) (db *schema.Database, err error) {
		if isItem {
			if address, err = a.locate(ctx, s, item, fabricToken); err != nil {
				return nil, aboutSide(s, err)
			}
		}
		options := mssql.Options{
			Role: "the " + s.role, ConnectTimeout: a.ConnectTimeout, QueryTimeout: a.QueryTimeout,
			ReadOnlyIntent: a.ReadOnlyIntent, TrustCertificate: a.TrustCertificate, CAFile: a.CAFile,
		}
		if !address.HasLogin() {
			if options.Token, err = a.tokens.Get(ctx, sqlToken); err != nil {
				return nil, aboutSide(s, err)
			}
		}
		session, err := mssql.Connect(ctx, address, options)
		if err != nil {
			return nil, err
		}
		defer session.Close()
		return catalog.Read(ctx, session)
	}
	return nil
}

func (a *Access) locate(ctx context.Context, s *openSide, item azure.Item, request azure.TokenRequest) (mssql.Address, error) {
	token, err := a.tokens.Get(ctx, request)
	if err != nil {
		return mssql.Address{}, err
	}
	client, err := azure.NewClient(token)
	if err != nil {
		return mssql.Address{}, err
	}
	endpoint, err := client.Resolve(ctx, item)
	if err != nil {
		return mssql.Address{}, err
	}
	s.workspace = endpoint.Item.Workspace
	address, ok := mssql.NewAddress(endpoint.Server, endpoint.Database)
	if !ok {
		return address, fault.New(fault.ConnectionFailed, "the Fabric API gave a SQL endpoint in a form that is not known; give the side as host/database")
	}
	return address, nil
}

// aboutSide says which side an error from Azure concerns.
func aboutSide(s *openSide, err error) error {
	known := fault.From(err)
	return fault.New(known.State, "for the %s, %s", s.role, known.Message)
}
