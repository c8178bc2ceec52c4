// Package schemadiff holds the use cases on schemas: comparing two, and taking a snapshot of one.
package schemadiff

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/datacheck"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/impact"
	"github.com/sqlparity/sqlparity/internal/schema/plan"
	"github.com/sqlparity/sqlparity/internal/schema/policy"
	"github.com/sqlparity/sqlparity/internal/schema/script"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Request asks what a target's schema needs to match a source's.
type Request struct {
	Source, Target workspace.SchemaSide
	// Base, if it has a Path, is what was last deployed. What only the target changed since then is kept.
	Base workspace.SchemaSide
	// Offline refuses a side that needs a connection.
	Offline bool
	// Variables holds "NAME=VALUE", to fill $(NAME) in files.
	Variables  []string
	AllowEmpty bool

	// Schemas and ExcludeSchemas hold names, and Include and Exclude patterns of objects.
	Schemas, ExcludeSchemas, Include, Exclude []string
	// ExcludeItems names the items of a workspace that are left out.
	ExcludeItems []string
	// Full and Permissions widen what is compared.
	Full, Permissions bool
	IgnoreColumnOrder bool
	// Renames holds "OLD=NEW". Those in sqlparity.yaml apply too.
	Renames []string
	// MapDatabases holds "FROM=TO", for three-part names in the source's modules.
	MapDatabases []string

	// TargetKind overrides what the target says about itself.
	TargetKind schema.Platform
	// RecreateIn lists the schemas whose changed tables are dropped and created.
	RecreateIn []string
	// WidenInPlace uses a Warehouse's preview ALTER COLUMN where that can make the change.
	WidenInPlace bool
	// RunHeld leaves all destructive steps uncommented, and Allow those of the objects that match a pattern.
	RunHeld bool
	Allow   []string
	// SkipDeployScripts leaves the pre- and post-deployment scripts of the source's project out.
	SkipDeployScripts bool
	// KeepSecrets lets the scripts have the passwords and keys that were read from a server.
	KeepSecrets bool
	// MigrationDir is a folder of migrations, in which Save also writes the steps as the next one.
	MigrationDir string

	// CheckData counts the rows of a live target that each step would harm, and ShowValues shows a few.
	CheckData, ShowValues bool
	// AllowIfSafe makes a held step live, behind a guard, if its checks find nothing. It implies CheckData for a live target.
	// For any other, it frees the steps that no row can be harmed by.
	AllowIfSafe bool

	// FailOn names the hazards that fail the gate, unless sqlparity.yaml approves their change. FailOnDestructive adds all the harmful ones.
	FailOn            []string
	FailOnDestructive bool
}

// Comparison is the outcome of a schema comparison. The report, the JSON and the script are views of it.
type Comparison struct {
	*diff.Result
	Plan     *plan.Plan
	Outcomes map[*diff.Change]plan.Outcome
	Script   script.Script
	Impact   *impact.Impact
	Checks   *datacheck.Checks
	Rollback script.Rollback
	// ThreeWay is nil unless the request has a base.
	ThreeWay *ThreeWay
	Review   policy.Review
	// ScriptNotes say what becomes of each pre- and post-deployment script.
	ScriptNotes []string
	// Failures are the changes that fail the request's gate.
	Failures []policy.Failure

	Request Request
	// Item is set for one of a workspace. Its sides were read, and the request checked against them, with those of the others.
	Item string
	// Settings are those that the script is written for.
	Settings schema.Settings
	// UnmatchedSchemas were asked for and are on neither side.
	UnmatchedSchemas  []string
	UnmatchedPatterns []string
	TakenAt           time.Time

	// Namer words the options that reports mention.
	Namer fault.Namer

	workspace workspace.Workspace
	allow     []schema.Pattern
	rules     rules
	// defaultDir is where Save writes unless told otherwise.
	defaultDir string
	from, to   *workspace.Schema
	base       *workspace.Schema
}

// Run reads both sides and plans the changes. It writes nothing.
func Run(ctx context.Context, w workspace.Workspace, request Request) (*Comparison, error) {
	return newComparison(w, request).run(ctx)
}

func newComparison(w workspace.Workspace, request Request) *Comparison {
	return &Comparison{Request: request, TakenAt: time.Now().UTC(), Namer: w.Namer, workspace: w, allow: patterns(request.Allow)}
}

func (c *Comparison) run(ctx context.Context) (*Comparison, error) {
	w, request, filter := c.workspace, c.Request, c.Request.filter()
	mapping, mappingErr := assignments(option.MapDatabase, "FROM=TO", request.MapDatabases)
	renames, renamesErr := declaredRenames(request.Renames, w.Config, w.Namer.Of(option.Rename))
	if err := cmp.Or(checkKind(request.TargetKind), mappingErr, renamesErr, checkPatterns(filter, c.allow), c.readRules()); err != nil {
		return nil, err
	}
	source, target, err := c.readSides(ctx)
	if err != nil {
		return nil, err
	}
	mapDatabases(source, mapping)
	c.Settings = c.targetSettings(source, target)
	if err := c.checkFilters(source, target); err != nil {
		return nil, err
	}
	options := diff.Options{
		Casing: c.Settings.Casing(), Platform: c.Settings.Platform, Filter: filter, IgnoreColumnOrder: request.IgnoreColumnOrder,
		Full: request.Full, Permissions: request.Permissions, Renames: slices.Concat(source.Renames, renames),
	}
	c.Result = diff.Compare(source, target, options)
	if err := checkRenames(c.Result, w.Namer.Of(option.Rename)); err != nil && c.Item == "" {
		return nil, err
	}
	if err := cmp.Or(c.mergeWithBase(ctx, source, target, options, mapping), ctx.Err()); err != nil {
		return nil, err
	}
	if !request.KeepSecrets {
		redactSides(c.Result)
	}
	if err := c.planAndScript(ctx); err != nil {
		return nil, err
	}
	c.addKept()
	return c, nil
}

func (c *Comparison) openSides() error {
	request := c.Request
	variables, err := assignments(option.Var, "NAME=VALUE", request.Variables)
	if err != nil {
		return err
	}
	// Both are checked before either is read, so that a mistake in one opens no connection to the other.
	reading := workspace.SchemaOptions{Offline: request.Offline, Variables: variables}
	from, fromErr := c.workspace.Schema("source", request.Source, reading)
	to, toErr := c.workspace.Schema("target", request.Target, reading)
	if err := cmp.Or(fromErr, toErr, c.openBase(reading)); err != nil {
		return err
	}
	c.from, c.to = from, to
	return request.checksFit(to)
}

func (c *Comparison) readSides(ctx context.Context) (source, target *schema.Database, err error) {
	if c.Item != "" {
		return c.from.DB, c.to.DB, nil
	}
	if err := c.openSides(); err != nil {
		return nil, nil, err
	}
	request, from, to := c.Request, c.from, c.to
	from.ShareDefaults(ctx, to)
	to.ShareDefaults(ctx, from)
	if c.base != nil {
		from.ShareDefaults(ctx, c.base)
	}
	workspace.ReadTogether(from, to, c.base)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return from.Read(ctx) })
	group.Go(func() error { return to.Read(ctx) })
	group.Go(func() error { return c.readBase(ctx) })
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	c.defaultDir = labelSchemas(from, to)

	switch {
	case from.Vacant() && (!request.AllowEmpty || to.Vacant()):
		return nil, nil, emptyError(from, request.AllowEmpty)
	case to.Vacant() && !request.AllowEmpty:
		return nil, nil, emptyError(to, false)
	}
	return from.DB, to.DB, nil
}

func checkKind(kind schema.Platform) error {
	if kind == "" || slices.Contains(schema.Platforms(), kind) {
		return nil
	}
	return fault.New(fault.Usage, "%s, and target_kind in sqlparity.yaml, take one of %s", option.TargetKind, strings.Join(TargetKinds(), ", "))
}

// TargetKinds lists the values of TargetKind.
func TargetKinds() (kinds []string) {
	for _, platform := range schema.Platforms() {
		kinds = append(kinds, string(platform))
	}
	return kinds
}

// targetSettings takes the kind from the request, else the target, else SQL Server.
func (c *Comparison) targetSettings(source, target *schema.Database) schema.Settings {
	settings, kind := target.Settings, c.Request.TargetKind
	// A first deployment creates the database that the source's project describes.
	if settings.Platform == "" && target.Empty() && source.Settings.Platform != "" {
		settings = source.Settings
		settings.Origin = "the source's " + strings.TrimPrefix(settings.Origin, "the ") + ", as the target is empty"
		if kind != "" && kind != settings.Platform {
			settings = schema.Settings{}
		}
	}
	return withKind(settings, kind, c.Namer)
}

// RepositoryDirs are the two sides' folders from the top of their repository, which is how a pull request names files.
// Outside a repository they are as they were given.
func (c *Comparison) RepositoryDirs() (source, target string) {
	return repositoryDir(c.from), repositoryDir(c.to)
}
