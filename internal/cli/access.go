package cli

import (
	"errors"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

const sideHelp = `A side is one of:
  a folder of .sql files or migrations, a .sqlproj, a .dacpac or a snapshot
  git:REF:PATH                 such a folder at a commit, with no checkout
  fabric://Workspace/Item      a Warehouse, Lakehouse, SQL or mirrored database, by name or id
  fabric://Workspace           all such items of a workspace
  host/database                also host,port  host:port  host\instance
  sqlserver://user:password@host/database
  the name of a connection in sqlparity.yaml

Without a SQL login, the token comes from SQL_ACCESS_TOKEN, else from the Azure CLI.
A fabric:// side takes a second one, from FABRIC_ACCESS_TOKEN or the Azure CLI.`

// seconds is a flag that takes a number of seconds, or a duration such as 2m.
type seconds time.Duration

func (s *seconds) String() string { return strconv.Itoa(int(time.Duration(*s).Seconds())) }
func (s *seconds) Type() string   { return "seconds" }

func (s *seconds) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil {
		duration, err = time.ParseDuration(text + "s")
	}
	if err != nil || duration <= 0 {
		return errors.New("give a number of seconds above 0")
	}
	*s = seconds(duration)
	return nil
}

// addConnectionFlags registers the flags that all live sides of a schema comparison share.
func addConnectionFlags(flags *pflag.FlagSet, options *sqlparity.Options) {
	options.QueryTimeout = 2 * time.Minute
	flags.Var((*seconds)(&options.QueryTimeout), "query-timeout", "wait `SECONDS` for each catalog query or data check")
	addServerFlags(flags, options)
	addTokenFlag(flags, "token-env", &options.Identity)
}

func addTokenFlag(flags *pflag.FlagSet, name string, identity *workspace.Identity) {
	flags.StringVar(&identity.TokenVariable, name, "", "read the SQL token from `VARIABLE` (default SQL_ACCESS_TOKEN)")
}

// addServerFlags registers how servers are reached. It leaves out --token-env, which serve has for its own token.
func addServerFlags(flags *pflag.FlagSet, options *sqlparity.Options) {
	options.ConnectTimeout = workspace.DefaultConnectTimeout
	flags.Var((*seconds)(&options.ConnectTimeout), "connect-timeout", "keep trying to connect for `SECONDS`")
	flags.BoolVar(&options.ReadOnlyIntent, "read-only-intent", false, "let the server route to a read-only replica")
	flags.StringVar(&options.CAFile, "tls-ca", "", "verify servers against the authorities in a PEM `FILE`")
	flags.BoolVar(&options.TrustCertificate, "trust-server-certificate", false, "do not verify servers' certificates")
	flags.StringVar(&options.Identity.FabricTokenVariable, "fabric-token-env", "", "read the Fabric API token from `VARIABLE` (default FABRIC_ACCESS_TOKEN)")
	flags.StringVar(&options.Identity.Tenant, "tenant", "", "have the Azure CLI use `TENANT`")
}

// addSideIdentityFlags lets one side differ from the other, as when they are in different tenants.
func addSideIdentityFlags(flags *pflag.FlagSet, role string, identity *workspace.Identity) {
	flags.StringVar(&identity.TokenVariable, role+"-token-env", "", "--token-env `VARIABLE` for the "+role+" only")
	flags.StringVar(&identity.FabricTokenVariable, role+"-fabric-token-env", "", "--fabric-token-env `VARIABLE` for the "+role+" only")
	flags.StringVar(&identity.Tenant, role+"-tenant", "", "--tenant `TENANT` for the "+role+" only")
}

func addVariableFlag(flags *pflag.FlagSet, variables *[]string) {
	flags.StringArrayVar(variables, "var", nil, "fill $(NAME) in files, as `NAME=VALUE` (repeatable)")
}

func addEncodingFlag(flags *pflag.FlagSet, name string, into *string) {
	flags.StringVar(into, name, "", "the `ENCODING` of .sql files with no byte order mark, such as windows-1252 (default: UTF-8)")
}
