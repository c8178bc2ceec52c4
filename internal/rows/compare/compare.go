// Package compare runs a row comparison: it picks the engine and the method for two sides.
package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/discover"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/rows/remote"
	"github.com/sqlparity/sqlparity/internal/rows/usersql"
)

// Input is one side: a table that another engine holds, or else rows that the embedded one reads.
type Input struct {
	Remote *remote.Side
	Local  duckdb.Side
	// Query is set if the rows are those of a user's SELECT.
	Query bool
}

// Run compares two sides, by the first method that applies and finishes.
func Run(ctx context.Context, embedded *Embedded, inputs [2]Input, options rows.Options) (*Diff, error) {
	files := [2]datafile.File{inputs[0].Local.File, inputs[1].Local.File}
	checkFiles := datafile.Watch(files)
	var done *rows.Prepared
	var unfiltered []string
	c, err := open(ctx, embedded, inputs, options, false)
	if err == nil {
		unfiltered = c.prepared.Unfiltered
		done, err = c.runByBestKey(ctx)
	}
	if err == nil {
		done.Unfiltered = unfiltered
		err = c.suggestRenames(ctx, done)
	}
	diff := &Diff{Prepared: done, unchanged: func() error { return cmp.Or(checkFiles(), embedded.checkUnchanged()) }}
	if err == nil {
		diff.runner, diff.inputs, diff.embedded, diff.whole = c.runner, inputs, embedded, c.prepared
		err = diff.export(ctx)
	}
	// A side that changed explains any other failure.
	if err := cmp.Or(diff.unchanged(), err); err != nil {
		return nil, err
	}
	c.annotate(done.Result)
	result, err := done.Conclude()
	if err != nil {
		return nil, err
	}
	if (inputs[0].Query || inputs[1].Query) && result.Source.Rows+result.Target.Rows == 0 && len(result.Gaps) == 0 {
		result.Gaps = []fault.Message{fault.Text("the query left no rows on either side, so no rows were compared")}
	}
	result.Warnings = append(result.Warnings, datafile.Hints(result, files, options.AsText)...)
	diff.countFetched()
	return diff, nil
}

// Explain returns the SQL that Run would start with. It reads data files, to learn their types, and no other rows.
func Explain(ctx context.Context, embedded *Embedded, inputs [2]Input, options rows.Options) (*rows.Explanation, error) {
	c, err := open(ctx, embedded, inputs, options, true)
	if err != nil {
		return nil, err
	}
	var statements []rows.Statement
	err = c.tryMethods(func(method rows.Method) (err error) {
		statements, err = c.Explain(ctx, method)
		return err
	})
	if err != nil {
		return nil, err
	}
	if c.annotate(c.prepared.Result); discover.NewKeys(c.prepared).Any() {
		c.prepared.Warn("a run looks for a key first, and compares whole rows as shown only if it finds none; give one with %s to see its SQL", option.Key)
	}
	return &rows.Explanation{Method: c.prepared.Method, Statements: statements, Warnings: slices.Concat(c.prepared.Gaps, c.prepared.Warnings)}, nil
}

// Describe returns the columns and primary key of one side.
func Describe(ctx context.Context, embedded *Embedded, input Input) (rows.Table, error) {
	if input.Remote != nil {
		return input.Remote.Table, nil
	}
	engine, err := (&jobEngine{embedded: embedded, paths: input.Local.Paths()}).confined(ctx)
	if err != nil {
		return rows.Table{}, err
	}
	return engine.Describe(ctx, input.Local)
}

// open reads the sides that are files, settles what is compared, and chooses the methods.
func open(ctx context.Context, embedded *Embedded, inputs [2]Input, options rows.Options, explaining bool) (c *comparison, err error) {
	job := &jobEngine{embedded: embedded, paths: slices.Concat(inputs[0].Local.Paths(), inputs[1].Local.Paths())}
	if options.Export != nil {
		job.paths = append(job.paths, options.Export.Path)
	}
	if options.KeepPath != "" {
		job.paths = append(job.paths, options.KeepPath)
	}
	tables, err := describeBoth(ctx, job, inputs, options, explaining)
	if err != nil {
		return nil, err
	}
	c = new(comparison)
	if c.prepared, err = prepare(tables, options); err != nil {
		return nil, err
	}
	options = c.prepared.Options
	across := &remote.Comparison{Options: options, Prepared: c.prepared, Embedded: job, Dialect: duckdb.Dialect, Untrusted: embedded.Confined,
		Small: embedded.PrefilterSmall, NoEngine: !hasEngine}
	for i, input := range inputs {
		across.Sides[i] = cmp.Or(input.Remote, remote.Local(tables[i], rows.Roles[i]))
	}
	if inputs[0].Remote == nil && inputs[1].Remote == nil {
		c.runner, c.methods = &localRunner{engine: embedded.engine, prepared: c.prepared, sides: across}, []rows.Method{rows.InPlace}
		return c, nil
	}
	if err := across.Filter(ctx, explaining); err != nil {
		return nil, err
	}
	c.runner = across
	c.methods, err = methodsFor(across)
	if reason := across.WhyEveryRow(); reason != "" && options.Method != rows.Stream {
		c.methods, c.fallbacks = []rows.Method{rows.Stream}, []fault.Message{fault.Text("every row was fetched, since %s", reason)}
	}
	return c, err
}

// prepare drops the shared filter if a side lacks one of its columns.
func prepare(tables [2]rows.Table, options rows.Options) (*rows.Prepared, error) {
	prepared, err := rows.Prepare(duckdb.Dialect, tables, options)
	if err != nil {
		return nil, err
	}
	lacking := slices.DeleteFunc(usersql.ColumnsOf(options.SharedWhere), func(name string) bool { return prepared.Shares(rows.SplitNames(name)[0]) })
	if len(lacking) == 0 {
		return prepared, nil
	}
	options.SharedWhere = ""
	if prepared, err = rows.Prepare(duckdb.Dialect, tables, options); err == nil {
		prepared.Unfiltered = lacking
	}
	return prepared, err
}

// describeBoth takes the sides together, since a CSV column's type depends on its partner.
func describeBoth(ctx context.Context, job *jobEngine, inputs [2]Input, options rows.Options, explaining bool) (tables [2]rows.Table, err error) {
	var sides [2]duckdb.Side
	var remotes [2]*rows.Table
	for i, input := range inputs {
		if input.Remote != nil {
			remotes[i] = &input.Remote.Table
			continue
		}
		sides[i] = input.Local
		sides[i].DescribeOnly, sides[i].File.KnownColumns = explaining, datafile.NamesIn(append([]string{options.On}, options.MapColumns...)...)
	}
	if slices.Contains(remotes[:], nil) {
		engine, err := job.confined(ctx)
		if err != nil {
			return tables, err
		}
		if tables, err = engine.Tables(ctx, sides, remotes, options); err != nil {
			return tables, err
		}
	}
	for i, table := range remotes {
		if table != nil {
			tables[i] = *table
		}
	}
	return tables, nil
}
