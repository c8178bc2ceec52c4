// Package tablediff holds the use cases on rows: one table against another, every table of two databases,
// and listing what a server offers.
package tablediff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/browse"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/diagnose"
	"github.com/sqlparity/sqlparity/internal/rows/impact"
	"github.com/sqlparity/sqlparity/internal/rows/xlsx"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Request asks how the rows of two tables or files differ.
type Request struct {
	Source, Target workspace.TableSide
	// Model, if set, is a model's name, selector or snapshot identifier, and the sides name environments.
	Model string
	// SkipUnchanged fails with fault.ModelUnchanged where SQLMesh's state says that a model has the same data.
	SkipUnchanged bool
	Options       rows.Options
	// ExportPath, if set, is a file for every differing row, and HTMLPath one for the report.
	ExportPath, HTMLPath string
	Repair               RepairRequest
}

// Comparison is a request whose sides have been found.
type Comparison struct {
	project.Tables
	// Kept is set by Run, if the request has a KeepPath and rows differ.
	Kept    *browse.Kept
	session *workspace.Session
	request Request
	export  *export
	repair  *repairPart
}

// Prepare finds the sides, and reads no row.
func Prepare(ctx context.Context, session *workspace.Session, request Request) (c *Comparison, err error) {
	c, session.Progress = &Comparison{session: session, request: request}, request.Options.Progress
	if err := c.check(); err != nil {
		return nil, err
	}
	given, resolver := [2]workspace.TableSide{request.Source, request.Target}, project.NewResolver(session)
	if given[0].Database != given[1].Database {
		given = workspace.WithRoles(given[0], given[1])
	}
	switch {
	case request.Model == "":
		c.Sides, err = session.Sides(ctx, given)
		c.Defaults = resolver.Defaults(c.Sides[0].Name, c.Sides[1].Name)
	case request.Source.Query+request.Target.Query != "":
		err = fault.New(fault.Usage, "a query cannot stand for a model's table; leave out %s, or the query", option.Model)
	case request.Source.AsOf+request.Target.AsOf != "":
		err = fault.New(fault.Usage, "a model's table has no versions; leave out %s, or %s", option.Model, option.AsOf)
	default:
		c.Tables, err = resolver.Model(ctx, request.Model, given, request.SkipUnchanged)
	}
	return c, err
}

// check finds the mistakes that show before any side is looked at.
func (c *Comparison) check() (err error) {
	r, o := &c.request, &c.request.Options
	c.session.Typed(slices.Concat(o.Columns, o.IgnoreColumns, o.MapColumns, o.Tolerances, o.Rules, []string{o.On, o.By, r.Model, r.ExportPath, r.Repair.Path})...)
	for _, side := range []workspace.TableSide{r.Source, r.Target} {
		c.session.Typed(append(side.File.Texts(), side.Name, side.AsOf)...)
	}
	o.SideWhere = [2]string{r.Source.Where, r.Target.Where}
	o.Method, err = rows.ParseMethod(string(o.Method))
	return cmp.Or(err, o.Validate())
}

// Run compares the rows. If the request has an ExportPath, they are written to draft in its format.
func (c *Comparison) Run(ctx context.Context, draft string) (result *rows.Result, err error) {
	if c.request.ExportPath == "" {
		return c.run(ctx)
	}
	to := rows.Export{Path: draft}
	if to.Format, err = exportFormat(c.request.ExportPath); err != nil {
		return nil, err
	}
	err = inBook(to, []string{"Differences"}, func(book *xlsx.Book) (err error) {
		c.export = &export{Export: to, book: book}
		result, err = c.run(ctx)
		return err
	})
	return result, err
}

func (c *Comparison) run(ctx context.Context) (*rows.Result, error) {
	options := c.options()
	if c.export != nil {
		options.Export = &c.export.Export
	}
	options.Report("reading " + c.Sides[0].Label + " and " + c.Sides[1].Label)
	inputs, err := workspace.Inputs(ctx, c.Sides)
	if err != nil {
		return nil, err
	}
	if err := c.repair.check(inputs[1]); err != nil {
		return nil, err
	}
	diff, err := compare.Run(ctx, c.session.Engine, inputs, options)
	if err != nil {
		return nil, err
	}
	err = c.export.fillSheet(ctx, diff)
	if err == nil {
		err = impact.Measure(ctx, diff)
	}
	if err == nil {
		err = diagnose.Run(ctx, diff)
	}
	if err == nil {
		err = c.keep(ctx, diff)
	}
	if err == nil {
		err = c.repair.add(ctx, diff)
	}
	if err := cmp.Or(diff.CheckUnchanged(), err); err != nil {
		return nil, err
	}
	result := diff.Result
	result.Source.Environment, result.Target.Environment = c.Environments[0], c.Environments[1]
	result.Warnings = c.worded(slices.Concat(c.Warnings, c.comparedWithItself(result), result.Warnings, c.unseenDefaults(options)))
	result.Gaps = c.worded(result.Gaps)
	return result, nil
}

// Explain returns the SQL that Run would run. It reads data files, to learn their types, and no other rows.
func (c *Comparison) Explain(ctx context.Context) (*rows.Explanation, error) {
	inputs, err := workspace.Inputs(ctx, c.Sides)
	if err != nil {
		return nil, err
	}
	options := c.options()
	explanation, err := compare.Explain(ctx, c.session.Engine, inputs, options)
	if err != nil {
		return nil, err
	}
	explanation.Warnings = c.worded(explanation.Warnings)
	return explanation, nil
}

// options are the request's, with the table's defaults.
func (c *Comparison) options() rows.Options {
	options := c.Defaults.Apply(c.request.Options)
	for i, side := range []workspace.TableSide{c.request.Source, c.request.Target} {
		if parts := side.File.Normalize; parts != "" && parts != options.NormalizeRule && !c.Sides[i].File.IsSpooled() {
			options.NormalizeRule = strings.TrimPrefix(options.NormalizeRule+","+parts, ",")
		}
	}
	return options
}

// worded names the options of messages as the front end does.
func (c *Comparison) worded(messages []fault.Message) []fault.Message {
	for i, message := range messages {
		messages[i] = fault.Text("%s", c.session.Sentence(message))
	}
	return messages
}

// comparedWithItself warns unless the user can see that both sides are the same.
func (c *Comparison) comparedWithItself(result *rows.Result) []fault.Message {
	r, files := c.request, [2]datafile.File{c.Sides[0].File, c.Sides[1].File}
	oneTable := result.OneTable || r.Source.Name == "" && location.SameFile(files[0].Path, files[1].Path) && files[0].Sheet == files[1].Sheet
	evident := r.Model == "" && r.Source.Name != "" && r.Source.Name == r.Target.Name && r.Source.Database == r.Target.Database
	if !oneTable || evident || r.Source.AsOf != r.Target.AsOf || result.Source.Where != result.Target.Where {
		return nil
	}
	return []fault.Message{fault.Text("%s and %s are one table, which was compared with itself", result.Source.Label, result.Target.Label)}
}

// unseenDefaults names the defaults that can hide a difference, for a client that cannot see the server's file.
func (c *Comparison) unseenDefaults(used rows.Options) (warnings []fault.Message) {
	if c.session.Served == nil {
		return nil
	}
	if used.Origins[option.IgnoreColumn] != "" {
		warnings = append(warnings, fault.Text("sqlparity.yaml leaves out these columns: %s", strings.Join(used.IgnoreColumns, ", ")))
	}
	for i, role := range rows.Roles {
		if used.Origins[option.Where.For(role)] != "" {
			warnings = append(warnings, fault.Text("sqlparity.yaml keeps only the rows of the %s where %s", role, used.SideWhere[i]))
		}
	}
	if used.Origins[option.Decimals] != "" {
		warnings = append(warnings, fault.Text("sqlparity.yaml rounds numbers to this many decimal places: %d", *used.Decimals))
	}
	if used.Origins[option.Tolerance] != "" {
		warnings = append(warnings, fault.Text("sqlparity.yaml lets numbers differ by %s", strings.Join(used.Tolerances, ", ")))
	}
	return warnings
}
