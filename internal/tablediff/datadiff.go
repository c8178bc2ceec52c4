package tablediff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/repair"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// DataRequest asks how the rows of every table of two databases differ.
type DataRequest struct {
	// Source and Target have no Name. Their Database may also be a folder of data files.
	Source, Target workspace.TableSide
	Selection      Selection
	// Project, if it names one, gives the tables. A side's Database then replaces the project's own, and for SQLMesh its Name is an environment.
	Project project.Request
	// Options hold for every table, but Where only for those that have its columns.
	Options rows.Options
	// Jobs is how many tables are compared at a time.
	Jobs int
	// MarkdownPath, HTMLPath and JUnitPath, if set, are files for the report.
	MarkdownPath, HTMLPath, JUnitPath string
	// ExportPath, if set, is a folder for the differing rows, one with a pattern such as *.parquet, or a workbook.
	ExportPath string
	// ConfigPath, if set, is a file for the pairs, keys and rules of the run, in the form of sqlparity.yaml.
	ConfigPath string
	Repair     RepairRequest
}

// DataComparison is a request whose tables have been listed and paired.
type DataComparison struct {
	workspace workspace.Workspace
	request   DataRequest
	// each is the request for any one table.
	each   Request
	sets   [2]*workspace.TableSet
	pairs  []tablePair
	result *DataResult
	repair *repair.Script
	Export DataExport
	// models is set for a project.
	models models
}

// PrepareData lists the tables, and reads no row. It closes the session, as each table gets one of its own.
func PrepareData(ctx context.Context, session *workspace.Session, request DataRequest) (d *DataComparison, err error) {
	defer session.Close()
	request.Options.Where, request.Options.SharedWhere = "", request.Options.Where
	request.Options.RulesAreShared = true
	each := &Comparison{session: session, request: Request{Source: request.Source, Target: request.Target, Options: request.Options}}
	switch {
	case request.Jobs < 1:
		return nil, fault.New(fault.Usage, "%s is %d; give 1 or more", option.Jobs, request.Jobs)
	case slices.ContainsFunc(request.Options.Tolerances, func(text string) bool { return strings.Contains(text, "=") }):
		return nil, fault.New(fault.Usage, "%s holds for every table here, so it takes no column; give a column's own under models in sqlparity.yaml", option.Tolerance)
	}
	if err := cmp.Or(each.check(), request.Selection.validate()); err != nil {
		return nil, err
	}
	request.Options.Report("listing the tables")
	d = &DataComparison{workspace: session.Workspace, request: request, each: each.request, result: &DataResult{}}
	list := d.listTables
	if request.Project.Dbt != nil || request.Project.SQLMesh != nil {
		list = d.listModels
	}
	if err := list(ctx, session); err != nil {
		return nil, err
	}
	d.result.Tables = make([]TableOutcome, len(d.pairs))
	for i, pair := range d.pairs {
		outcome := &d.result.Tables[i]
		outcome.Source, outcome.Target = pair[0].String(), pair[1].String()
		outcome.Renamed = !pair.oneSided() && pair[0].Name != pair[1].Name
		d.models.describe(outcome, pair, d.workspace.Session())
	}
	d.Export, err = planExport(request, namesOfTables(d.result.Tables))
	return d, err
}

// listTables pairs the tables of two databases.
func (d *DataComparison) listTables(ctx context.Context, session *workspace.Session) (err error) {
	request := d.request
	for i, given := range workspace.WithRoles(request.Source, request.Target) {
		if d.sets[i], err = session.Tables(ctx, given); err != nil {
			return err
		}
	}
	d.sets[0].Label, d.sets[1].Label = workspace.TellApart(d.sets[0].Label, d.sets[1].Label)
	d.result.Source, d.result.Target = d.sets[0].Label, d.sets[1].Label
	request.Selection.targets = configuredTargets(session, d.sets[0])
	var warnings []fault.Message
	if d.pairs, warnings, err = request.Selection.choose(d.sets); err != nil {
		return err
	}
	d.result.Warnings = slices.Concat(d.sets[0].Warnings, d.sets[1].Warnings)
	for _, warning := range warnings {
		d.result.Warnings = append(d.result.Warnings, session.Sentence(warning))
	}
	d.pairs = slices.DeleteFunc(d.pairs, d.passOver)
	return cmp.Or(d.noteHidden(ctx, 0), d.noteHidden(ctx, 1))
}

// Run compares every table in scope. One that fails is reported, and the rest go on.
// There is a draft for each of the export's paths.
func (d *DataComparison) Run(ctx context.Context, drafts []string) (*DataResult, error) {
	err := d.Export.each(drafts, d.result.Tables, func(exportOf func(int) *export) error { return d.compareAll(ctx, exportOf) })
	if err != nil {
		return nil, err
	}
	d.result.Exported = d.request.ExportPath
	if d.request.ConfigPath != "" {
		d.result.Config, d.result.ConfigPath = d.draftConfig(), d.request.ConfigPath
	}
	return d.result, d.excuse(d.result.judgeFilter(d.request.Options.SharedWhere))
}

func (d *DataComparison) compareAll(ctx context.Context, exportOf func(table int) *export) error {
	both := len(slices.DeleteFunc(slices.Clone(d.pairs), tablePair.oneSided))
	var done atomic.Int64
	var group errgroup.Group
	group.SetLimit(d.request.Jobs)
	idle := make(chan *workspace.Session, min(d.request.Jobs, both))
	for range cap(idle) {
		idle <- d.workspace.Session()
	}
	defer func() {
		for range cap(idle) {
			(<-idle).Close()
		}
	}()
	for i, pair := range d.pairs {
		outcome := &d.result.Tables[i]
		if pair.oneSided() || outcome.Error != nil || ctx.Err() != nil {
			continue
		}
		if d.workspace.Served != nil {
			outcome.Served = []string{d.sets[0].ServedName(pair[0]), d.sets[1].ServedName(pair[1])}
		}
		group.Go(func() error {
			defer done.Add(1)
			// A table that breaks its session harms no other, and each has a fresh token.
			session := <-idle
			defer func() { idle <- session.Next(ctx) }()
			session.Engine.Memory.Sharers = cap(idle)
			result, err := d.compare(ctx, session, pair, exportOf(i), d.repairOf(i), func(step string) {
				d.request.Options.Report(fmt.Sprintf("%s of %s tables done; %s: %s", humanize.Comma(done.Load()), humanize.Comma(int64(both)), outcome.Name(), step))
			})
			if outcome.Result = result; err != nil {
				outcome.Error = session.Failure(err)
				session.Close()
			}
			return nil
		})
	}
	return cmp.Or(group.Wait(), ctx.Err(), d.misuse(both), d.excuse(d.unusedRule()))
}

func (d *DataComparison) compare(ctx context.Context, session *workspace.Session, pair tablePair, to *export, part *repairPart, progress func(string)) (_ *rows.Result, err error) {
	session.Progress = progress
	c, err := d.comparisonOf(ctx, session, pair)
	if err != nil {
		return nil, err
	}
	c.export, c.repair, c.request.Options.Progress = to, part, progress
	return d.models.run(ctx, c, pair, func(ctx context.Context) (*rows.Result, error) { return c.Run(ctx, "") })
}

func (d *DataComparison) comparisonOf(ctx context.Context, session *workspace.Session, pair tablePair) (c *Comparison, err error) {
	c = &Comparison{session: session, request: d.each}
	c.request.Options.Ignoring = d.request.Selection.ignoring(pair)
	c.request.Options.ByIsShared = true
	c.Defaults = project.NewResolver(session).Defaults(pair[0].Qualified(), pair[1].Qualified())
	if err := c.check(); err != nil {
		return nil, err
	}
	for i, set := range d.sets {
		if c.Sides[i], err = set.Side(ctx, session, pair[i]); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// misuse is the usage error on which all of so many tables failed, since that is a mistake in the request.
func (d *DataComparison) misuse(tried int) error {
	counts := map[string]int{}
	for _, table := range d.result.Tables {
		if table.Error != nil && table.Error.State == fault.Usage {
			if counts[table.Error.Error()]++; counts[table.Error.Error()] == tried {
				return table.Error
			}
		}
	}
	return nil
}

// unusedRule is the error for a rule that fits no table. It may have been meant for one that failed.
func (d *DataComparison) unusedRule() error {
	for _, rule := range d.request.Options.Rules {
		if !slices.ContainsFunc(d.result.Tables, func(table TableOutcome) bool {
			return table.Error != nil || table.Result != nil && slices.Contains(table.Result.Rules, strings.TrimSpace(rule))
		}) {
			return fault.New(fault.Usage, "%s %q fits no column of any table; check the column's name and type, or leave the rule out", option.Rule, rule)
		}
	}
	return nil
}
