package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/demo"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/server"
)

const defaultTokenVariable = "SQLPARITY_TOKEN"

type serveFlags struct {
	options       server.Options
	served        sqlparity.Served
	tokenVariable string
	demo          bool
	opener        opener
}

func newServe(c *console) *cobra.Command {
	f := serveFlags{options: server.Options{Limits: server.DefaultLimits, Version: version()}}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the comparisons as an HTTP API and a web page",
		Long: `Serve GET /api/table_diff, /api/data_diff and /api/schema_diff, and a page for them,
until Ctrl-C or SIGTERM.

A request can read only the databases in --db and the data files under --files.
With neither flag, the connections in sqlparity.yaml are served. --schemas adds
folders of scripts. An address other than loopback needs a bearer token.`,
		Example: `  # Try it on built-in data
  sqlparity serve --demo

  # Compare dev.sales.orders with prod.sales.orders, or with a file in exports/
  sqlparity serve --db dev.duckdb --db prod.duckdb --files exports

  # Stand in for SQLMesh's own server
  sqlparity serve --db warehouse.duckdb --sqlmesh-compat`,
		Args: arguments(0, 0, "no argument, as databases are given with --db"),
	}
	f.register(cmd.Flags())
	cmd.RunE = c.action(func(ctx context.Context, _ []string) error { return f.run(ctx, c) })
	return cmd
}

func (f *serveFlags) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	options, limits := &f.options, &f.options.Limits
	flags.StringArrayVar(&f.served.Databases, "db", nil, "serve this `DB`: a DuckDB or SQLite file, a server's URL, or a connection's name (repeatable)")
	flags.StringVar(&f.served.Files, "files", "", "serve the data files and Delta tables under `DIR`")
	flags.StringVar(&f.served.Schemas, "schemas", "", "serve the sub-folders of `DIR` as sides of a schema comparison")
	addStateFlag(flags, &options.Workspace)
	flags.BoolVar(&f.demo, "demo", false, "serve built-in example data instead")
	f.opener.register(flags, "the page")
	flags.StringVar(&options.Addr, "addr", "127.0.0.1:8000", "listen on `HOST:PORT`; port 0 picks a free one")
	flags.StringVar(&f.tokenVariable, "token-env", "", "the environment `VARIABLE` that holds the bearer token (default "+defaultTokenVariable+", if set)")
	flags.StringArrayVar(&options.Hosts, "allow-host", nil, "also answer to the host `NAME` (repeatable)")
	flags.BoolVar(&options.SQLMeshCompat, "sqlmesh-compat", false, "answer /api/table_diff as SQLMesh does, rounding to 3 decimals")
	flags.IntVar(&limits.Sample, "max-limit", limits.Sample, "the largest limit, `N`, that a request may ask for")
	flags.IntVar(&limits.Concurrent, "max-concurrent", limits.Concurrent, "run up to `N` requests at once")
	flags.IntVar(&limits.Queue, "max-queue", limits.Queue, "let up to `N` more wait for a turn, and answer the rest with 429")
	flags.DurationVar(&limits.Timeout, "timeout", limits.Timeout, "stop a request after this `TIME`")
	flags.StringVar(&options.Workspace.MemoryLimit, "memory-limit", "1GB", "the `SIZE` beyond which each request spills to disk")
	addTempSchemaFlag(flags)
	addServerFlags(flags, &options.Workspace)
	addTokenFlag(flags, "sql-token-env", &options.Workspace.Identity)
}

func (f *serveFlags) run(ctx context.Context, c *console) (err error) {
	options := f.options
	// The variable's name is not echoed, since the token itself may have been given.
	options.Token = strings.TrimSpace(os.Getenv(cmp.Or(f.tokenVariable, defaultTokenVariable)))
	if options.Token == "" && f.tokenVariable != "" {
		return fault.New(fault.TokenMissing, "the environment variable that --token-env names is empty; set it to the token")
	}
	options.Workspace.Served = &f.served
	if f.demo {
		var remove func()
		remove, err = f.useDemo(ctx, &options)
		defer remove()
	} else {
		options.Workspace.Config, err = sqlparity.LoadConfig(c.configPath)
	}
	if err != nil {
		return err
	}
	listening, err := server.Listen(ctx, options)
	if err != nil {
		return err
	}
	c.warn(listening.Warnings)
	lines := []string{"listening on " + listening.URL()}
	for _, name := range listening.Databases {
		lines = append(lines, "serving the database "+report.Printable(name))
	}
	if f.served.Files != "" {
		lines = append(lines, "serving the data files under "+report.Printable(f.served.Files))
	}
	if f.served.Schemas != "" {
		lines = append(lines, "serving the schemas under "+report.Printable(f.served.Schemas))
	}
	fmt.Fprintln(c.stdout, strings.Join(lines, "\n"))
	go f.opener.show(c, browser.OpenURL, listening.URL())
	return listening.Serve(ctx)
}

func (f *serveFlags) useDemo(ctx context.Context, options *server.Options) (remove func(), err error) {
	if len(f.served.Databases) > 0 || f.served.Files+f.served.Schemas != "" || options.Workspace.StateDB != "" {
		return func() {}, fault.New(fault.Usage, "--demo serves its own data; leave out --db, --files, --schemas and --state-db")
	}
	data, err := demo.Create(ctx)
	options.Workspace.Config, f.served = data.Config, sqlparity.Served{Databases: demo.Environments[:], Files: data.Files, Schemas: data.Schemas}
	options.Example = &server.Example{Source: demo.Source, Target: demo.Target, On: demo.Key, Databases: demo.Environments, Schemas: demo.Environments}
	return data.Remove, err
}
