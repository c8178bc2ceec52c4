package server

import (
	"context"
	"net/url"

	"github.com/danielgtaylor/huma/v2"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/report/schemareport"
	"github.com/sqlparity/sqlparity/internal/schema"
)

// SchemaComparison holds the parameters of a schema diff. Those that are left out come from sqlparity.yaml.
type SchemaComparison struct {
	Source            string   `query:"source" required:"true" doc:"A served folder of scripts, or a served SQL Server or Fabric database"`
	Target            string   `query:"target" required:"true" doc:"A served folder of scripts, or a served SQL Server or Fabric database"`
	Base              string   `query:"base" doc:"What was last deployed; what only the target changed since then is kept"`
	Schemas           []string `query:"schema,explode" doc:"Compare only this schema"`
	ExcludeSchemas    []string `query:"exclude_schema,explode" doc:"Leave this schema out"`
	Include           []string `query:"include,explode" doc:"Compare only the objects that match this pattern"`
	Exclude           []string `query:"exclude,explode" doc:"Leave out the objects that match this pattern"`
	Full              bool     `query:"full" doc:"Also compare keys, checks, defaults, indexes, triggers, sequences, types and more"`
	Permissions       bool     `query:"permissions" doc:"Also compare grants, users and roles; implies full"`
	IgnoreColumnOrder bool     `query:"ignore_column_order" doc:"Do not count column order as a difference"`
	AllowEmpty        bool     `query:"allow_empty" doc:"Accept a side with no object, as for a first deployment"`
	Renames           []string `query:"rename,explode" doc:"OLD=NEW declares a rename"`
	MapDatabases      []string `query:"map_database,explode" doc:"FROM=TO rewrites three-part names in the source's modules"`
	Encoding          string   `query:"encoding" doc:"The encoding of scripts with no byte order mark; the default is UTF-8"`
	TargetKind        string   `query:"target_kind" doc:"The platform that the script is written for"`
	Allow             []string `query:"allow,explode" doc:"Make live the held steps of the objects that match this pattern"`
	CheckData         bool     `query:"check_data" doc:"Count the rows of a live target that each step would lose, change or fail on"`
	AllowIfSafe       bool     `query:"allow_if_safe" doc:"Make live each held step that harms no row"`

	given url.Values
}

// Resolve notes which parameters came, since full=false overrides sqlparity.yaml and no full does not.
func (c *SchemaComparison) Resolve(ctx huma.Context) []error {
	address := ctx.URL()
	c.given = address.Query()
	return nil
}

func (s *Server) compareSchemas(ctx context.Context, c *SchemaComparison) (*sqlparity.SchemaResult, error) {
	side := func(name string) sqlparity.SchemaSide { return sqlparity.SchemaSide{Path: name, Encoding: c.Encoding} }
	request := sqlparity.SchemaRequest{
		Source: side(c.Source), Target: side(c.Target), Base: side(c.Base),
		Schemas: c.Schemas, ExcludeSchemas: c.ExcludeSchemas, Include: c.Include, Exclude: c.Exclude,
		Full: c.Full, Permissions: c.Permissions, IgnoreColumnOrder: c.IgnoreColumnOrder, AllowEmpty: c.AllowEmpty,
		Renames: c.Renames, MapDatabases: c.MapDatabases, TargetKind: schema.Platform(c.TargetKind),
		Allow: c.Allow, CheckData: c.CheckData, AllowIfSafe: c.AllowIfSafe,
	}
	request.ApplyDefaults(s.options.Workspace.Config.Schema, c.given.Has)
	return s.workspace.SchemaDiff(ctx, request)
}

func (s *Server) schemaDiff(ctx context.Context, in *SchemaComparison) (*answer[sqlparity.SchemaBody], error) {
	result, err := s.compareSchemas(ctx, in)
	if err != nil {
		return nil, err
	}
	return &answer[sqlparity.SchemaBody]{result.Body()}, nil
}

func (s *Server) schemaView(ctx context.Context, in *SchemaComparison) (*answer[schemareport.ServedView], error) {
	result, err := s.compareSchemas(ctx, in)
	if err != nil {
		return nil, err
	}
	return &answer[schemareport.ServedView]{result.View()}, nil
}
