// Package server is the HTTP API: it turns parameters into a use case's request,
// and its result into JSON. It also serves the page.
package server

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/report/web"
)

// Options configure a Server.
type Options struct {
	// Workspace must have Served set.
	Workspace sqlparity.Options
	// Addr is HOST:PORT.
	Addr string
	// Token, if set, must come with each request for data.
	Token string
	// Hosts are further names that clients may call the server by.
	Hosts []string
	// SQLMeshCompat gives /api/table_diff and all errors SQLMesh's forms.
	SQLMeshCompat bool
	Limits        Limits
	// Example, if set, is a comparison for the page to open with.
	Example *Example
	Version string
}

// Limits bound what requests can cost.
type Limits struct {
	// Sample is the largest limit that a request may ask for.
	Sample int
	// Concurrent requests run at once, and Queue more may wait, each for up to Wait.
	Concurrent, Queue int
	Wait              time.Duration
	// Timeout bounds the work for one request. Work and sending together get twice that.
	Timeout time.Duration
}

// DefaultLimits suit a shared machine of modest size.
var DefaultLimits = Limits{Sample: 1000, Concurrent: 4, Queue: 16, Wait: 10 * time.Second, Timeout: 5 * time.Minute}

func (l Limits) validate() error {
	switch {
	case l.Sample < 0:
		return fault.New(fault.Usage, "--max-limit is %d; give 0 or more", l.Sample)
	case l.Concurrent < 1:
		return fault.New(fault.Usage, "--max-concurrent is %d; give 1 or more", l.Concurrent)
	case l.Queue < 0:
		return fault.New(fault.Usage, "--max-queue is %d; give 0 or more", l.Queue)
	case l.Timeout <= 0:
		return fault.New(fault.Usage, "--timeout is %s; give a time such as 30s or 5m", l.Timeout)
	}
	return nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	config := huma.DefaultConfig("sqlparity", s.options.Version)
	// The viewer would load from another site, and the hook would add $schema to each body.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Transformers = []huma.Transformer{s.shapeErrors}
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[report.Object](), reflect.TypeFor[map[string]any]())
	if s.options.Token != "" {
		config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"bearer": {Type: "http", Scheme: "bearer"}}
		config.Security = []map[string][]string{{"bearer": {}}}
	}
	api := humago.New(mux, config)

	const diffSummary = "Compare the columns and rows of two tables"
	if s.options.SQLMeshCompat {
		get(s, api, s.gate, "/api/table_diff", diffSummary, s.sqlmeshDiff)
	} else {
		get(s, api, s.gate, "/api/table_diff", diffSummary, s.tableDiff)
	}
	get(s, api, s.gate, "/api/table_diff/view", "Compare two tables, in the form that the page draws", s.view)
	get(s, api, s.gate, "/api/table_diff/export", "Download every differing row", s.export)
	get(s, api, s.gate, "/api/table_diff/repair", "Download the SQL that makes the target's rows equal the source's", s.tableRepair)
	get(s, api, s.gate, "/api/data_diff/repair", "Download the SQL that makes the rows of every table equal the source's", s.dataRepair)
	get(s, api, s.gate, "/api/data_diff", "Compare the rows of every table of two databases", s.dataDiff)
	get(s, api, s.gate, "/api/data_diff/view", "Compare two databases, in the form that the page draws", s.dataView)
	get(s, api, s.gate, "/api/data_diff/table", "Compare one table of two databases, and keep its differing rows", s.dataTable)
	get(s, api, s.lookUps, "/api/differences", "Page through, sort and search the rows that a comparison kept", s.differences)
	get(s, api, s.gate, "/api/differences/export", "Download the rows that a comparison kept", s.exportKept)
	get(s, api, s.gate, "/api/schema_diff", "Compare two schemas", s.schemaDiff)
	get(s, api, s.gate, "/api/schema_diff/view", "Compare two schemas, in the form that the page draws, with the scripts", s.schemaView)
	get(s, api, s.lookUps, "/api/catalog", "List what can be compared", s.catalog)
	get(s, api, s.lookUps, "/api/columns", "List the columns and defaults of a table or model", s.columns)
	get(s, api, s.lookUps, "/api/parameters", "Describe the fields of the page's forms", s.forms)
	s.completeDocument(api.OpenAPI())
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, json.RawMessage(`{"ok":true,"state":"ok"}`))
	})
	page := web.Handler()
	mux.Handle("GET /{$}", page)
	mux.Handle("GET /assets/", page)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		s.refuse(w, fault.New(fault.NotFound, "there is nothing at this path; /openapi.json lists the API"))
	})
	return s.guard(mux)
}

// schemaName keeps apart the types of schema and row results that share a name.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.PkgPath() == reflect.TypeFor[sqlparity.SchemaBody]().PkgPath() && !strings.HasPrefix(name, "Schema") {
		return "Schema" + name
	}
	return name
}

// answer is a response with a JSON body.
type answer[Body any] struct{ Body Body }

// get registers an operation that reads data, and so must wait its turn.
func get[In, Out any](s *Server, api huma.API, turns *gate, path, summary string, handle func(context.Context, *In) (*Out, error)) {
	operation := huma.Operation{
		OperationID: "get" + strings.ReplaceAll(strings.TrimPrefix(path, "/api"), "/", "_"), Method: http.MethodGet, Path: path, Summary: summary,
		Middlewares: huma.Middlewares{s.cleanQuery, s.admit(turns), s.receive},
		// A misspelt filter must not pass for none. SQLMesh's one route lets such parameters by.
		RejectUnknownQueryParameters: !s.options.SQLMeshCompat || path != "/api/table_diff",
	}
	guarded := func(ctx context.Context, in *In) (out *Out, err error) {
		defer func() {
			if recover() != nil {
				out, err = nil, s.failure(fault.New(fault.Internal, "a bug ended this request; please report it with the parameters that caused it"))
			}
		}()
		limited, cancel := context.WithTimeout(ctx, s.options.Limits.Timeout)
		defer cancel()
		out, err = handle(limited, in)
		switch {
		case err == nil:
			return out, nil
		case limited.Err() != nil && ctx.Err() == nil:
			err = fault.New(fault.TimedOut, "the request took longer than this server's limit of %s; compare less with `where` or `columns`", s.options.Limits.Timeout)
		}
		return nil, s.failure(err)
	}
	huma.Register(api, operation, guarded)
	if slices.Contains(uploadPaths, path) {
		operation.OperationID, operation.Method, operation.Hidden = "", http.MethodPost, true
		huma.Register(api, operation, guarded)
	}
}
