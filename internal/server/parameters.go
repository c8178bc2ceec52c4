package server

import (
	"net/url"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// Comparison holds the parameters of a table diff. Huma reads embedded structs only if they are exported.
type Comparison struct {
	Source        string   `query:"source" required:"true" doc:"A table, a data file, or with a model an environment"`
	Target        string   `query:"target" required:"true" doc:"A table, a data file, or with a model an environment"`
	On            string   `query:"on" doc:"The key: id, a,b or s.a = t.b AND s.c = t.d. By default the model's key, the primary key, or one found in the rows"`
	Model         string   `query:"model_or_snapshot" doc:"A model's name, a selector that matches one model, or a snapshot's identifier"`
	Where         string   `query:"where" doc:"One boolean expression over the columns, applied to each side"`
	SourceWhere   string   `query:"source_where" doc:"Replaces where for the source, whose SQL may be another dialect"`
	TargetWhere   string   `query:"target_where" doc:"Replaces where for the target"`
	TempSchema    string   `query:"temp_schema" doc:"Accepted and ignored: no engine needs a work schema"`
	Columns       []string `query:"columns,explode" doc:"Compare only these columns and the key"`
	IgnoreColumns []string `query:"ignore_column,explode" doc:"Leave these columns out"`
	MapColumns    []string `query:"map_column,explode" doc:"A=B pairs the source's A with the target's B"`
	RowParameters
}

// RowParameters are those that a table diff and a data diff share.
type RowParameters struct {
	NoKey      bool     `query:"no_key" doc:"Compare whole rows, and use or look for no key"`
	Tolerances []string `query:"tolerance,explode" doc:"X, X%, COLUMN=X or COLUMN=X%: how far numbers may differ"`
	Decimals   optional `query:"decimals" doc:"Round numbers to this many places first"`
	MaxDiff    string   `query:"max_diff" doc:"N or N%: the rows of a table that may differ, for within_max_diff"`
	Rules      []string `query:"rule,explode" doc:"RULE or COLUMN=RULE accepts a known difference: trim, ignore-case, empty-is-null, round:2, truncate:1ms, within:2s, zone:Europe/Berlin or map:Y=true,N=false"`
	AsText     bool     `query:"as_text" doc:"Read every CSV column as text"`
	By         string   `query:"by" doc:"COLUMN, COLUMN:day, COLUMN:month or COLUMN:year: give counts and sums for each value"`
	Method     string   `query:"method" doc:"auto, in_place, checksum or stream"`
	Limit      optional `query:"limit" doc:"Rows in each of the three samples, 20 by default"`
	Files
}

// optional is an integer parameter whose absence is not 0.
type optional struct {
	Value int
	given bool
}

func (o *optional) Receiver() reflect.Value      { return reflect.ValueOf(&o.Value).Elem() }
func (o *optional) OnParamSet(isSet bool, _ any) { o.given = isSet }

func (optional) Schema(huma.Registry) *huma.Schema { return &huma.Schema{Type: huma.TypeInteger} }

func (s *Server) request(c *Comparison) (sqlparity.TableRequest, error) {
	options, err := s.rowOptions(&c.RowParameters)
	options.On, options.Where = c.On, c.Where
	options.Columns, options.IgnoreColumns, options.MapColumns = c.Columns, c.IgnoreColumns, c.MapColumns
	source, target := sqlparity.TableSide{Name: c.Source, Where: c.SourceWhere}, sqlparity.TableSide{Name: c.Target, Where: c.TargetWhere}
	c.apply(&source, &target)
	return sqlparity.TableRequest{Source: source, Target: target, Model: c.Model, Options: options}, err
}

func (s *Server) rowOptions(c *RowParameters) (sqlparity.RowOptions, error) {
	most := s.options.Limits.Sample
	options := sqlparity.RowOptions{Method: rows.Method(c.Method), AsText: c.AsText, NoKey: c.NoKey, By: c.By, Limit: min(rows.DefaultLimit, most), Rules: c.Rules, Tolerances: c.Tolerances, MaxDiff: rows.MaxDiff(c.MaxDiff)}
	if c.Limit.given {
		options.Limit = c.Limit.Value
	} else if !s.options.SQLMeshCompat {
		options.CoverLimit = most
	}
	if options.Limit > most {
		return options, fault.New(fault.Usage, "`limit` is %d; give at most %d, or get every differing row from /api/table_diff/export", options.Limit, most)
	}
	if c.Decimals.given {
		options.Decimals = &c.Decimals.Value
	}
	return options, nil
}

// cleanQuery refuses a query string of which a part would be dropped without a word.
func (s *Server) cleanQuery(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		s.refuse(w, fault.New(fault.Usage, "the query string is malformed; percent-encode each value, with %%25 for %% and %%3B for a semicolon"))
		return
	}
	for name, values := range query {
		// Huma takes a list whose first value is empty for no list.
		query[name] = slices.DeleteFunc(values, func(value string) bool { return value == "" })
	}
	for _, parameter := range ctx.Operation().Parameters {
		if parameter.Schema.Type != huma.TypeArray && len(query[parameter.Name]) > 1 {
			s.refuse(w, fault.New(fault.Usage, "%s is given more than once; give it once", shownParameter(parameter.Name)))
			return
		}
	}
	r.URL.RawQuery = query.Encode()
	next(ctx)
}
