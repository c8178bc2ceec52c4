// Package app holds the use cases. A front end builds a request, calls one, and renders the result.
package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/plan"
	"github.com/sqlparity/sqlparity/internal/schema/script"
	"github.com/sqlparity/sqlparity/internal/suggest"
)

// CompareRequest asks what a target's schema needs to match a source's.
type CompareRequest struct {
	Source, Target SchemaSide
	// TargetKind overrides what the target says about itself.
	TargetKind        schema.Platform
	Filter            schema.Filter
	IgnoreColumnOrder bool
	AllowEmpty        bool
}

// Comparison is the outcome of a schema comparison. The report, the JSON and the script are views of it.
type Comparison struct {
	*diff.Result
	Plan     *plan.Plan
	Outcomes map[*diff.Change]plan.Outcome
	Script   script.Script

	Request CompareRequest
	// Settings are those that the script is written for.
	Settings schema.Settings
	// UnmatchedSchemas were asked for and are on neither side.
	UnmatchedSchemas []string
	TakenAt          time.Time
}

// Compare reads both sides and plans the changes. It writes nothing.
func Compare(ctx context.Context, request CompareRequest) (*Comparison, error) {
	source, target, err := readSides(ctx, request)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Request: request, Settings: targetSettings(request.TargetKind, source, target), TakenAt: time.Now().UTC()}
	if c.UnmatchedSchemas, err = checkFilter(request.Filter, source, target); err != nil {
		return nil, err
	}
	options := diff.Options{Casing: c.Settings.Casing(), IgnoreColumnOrder: request.IgnoreColumnOrder}
	c.Result = diff.Compare(request.Filter.Apply(source), request.Filter.Apply(target), options)
	c.Plan = plan.Build(c.Result, c.Settings.Platform.Abilities())
	c.Outcomes = c.Plan.Outcomes()
	c.Script = script.Write(c.Result, c.Plan)
	return c, ctx.Err()
}

func readSides(ctx context.Context, request CompareRequest) (source, target *schema.Database, err error) {
	// Both are checked before either is read, so the error does not depend on which ends first.
	if err := request.Source.check("source"); err != nil {
		return nil, nil, err
	}
	if err := request.Target.check("target"); err != nil {
		return nil, nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { source, err = request.Source.read(ctx); return err })
	group.Go(func() (err error) { target, err = request.Target.read(ctx); return err })
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	source.Label, target.Label = labels(request.Source, request.Target)

	switch {
	case source.Empty() && (!request.AllowEmpty || target.Empty()):
		return nil, nil, request.Source.emptyError("source", source, request.AllowEmpty)
	case target.Empty() && !request.AllowEmpty:
		return nil, nil, request.Target.emptyError("target", target, false)
	}
	return source, target, nil
}

// targetSettings takes the kind from the flag, else the target, else SQL Server.
func targetSettings(kind schema.Platform, source, target *schema.Database) schema.Settings {
	settings := target.Settings
	if settings.Origin != "" {
		settings.Origin = "from " + settings.Origin
	}
	// A first deployment creates the database that the source's project describes.
	if settings.Platform == "" && target.Empty() && source.Settings.Platform != "" {
		settings = source.Settings
		settings.Origin = "from the source's " + settings.Origin + ", as the target is empty"
		if kind != "" && kind != settings.Platform {
			settings = schema.Settings{}
		}
	}
	switch {
	case kind != "":
		settings.Platform, settings.Origin = kind, "from --target-kind"
	case settings.Platform == "":
		settings.Platform, settings.Origin = schema.SQLServer, "assumed; set it with --target-kind"
	}
	return settings
}

// checkFilter refuses a filter that matches nothing, which would compare nothing and find no difference.
func checkFilter(filter schema.Filter, source, target *schema.Database) (unmatched []string, err error) {
	if len(filter.Only) == 0 {
		return nil, nil
	}
	var known []string
	for _, db := range []*schema.Database{source, target} {
		for _, s := range db.Schemas {
			known = append(known, s.Name)
		}
		for _, object := range db.Objects {
			known = append(known, object.Name.Schema)
		}
	}
	slices.Sort(known)
	known = slices.Compact(known)
	for _, name := range filter.Only {
		if !schema.IgnoreCase.Contains(known, name) {
			unmatched = append(unmatched, name)
		}
	}
	if len(unmatched) == len(filter.Only) && len(known) > 0 {
		return nil, fault.New(fault.Usage, "neither side has a schema named %s, so nothing would be compared; the nearest names are %s",
			strings.Join(unmatched, " or "), strings.Join(suggest.Nearest(unmatched[0], known), ", "))
	}
	return unmatched, nil
}
