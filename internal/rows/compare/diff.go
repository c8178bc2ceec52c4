package compare

import (
	"context"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Diff is a comparison that has run. Its rows can be read until its engine or its sessions close.
type Diff struct {
	*rows.Prepared
	inputs   [2]Input
	embedded *Embedded
	// whole has all the rows of a local side, whatever the method.
	whole     *rows.Prepared
	runner    runner
	unchanged func() error
}

// Differences returns the differing rows, in the embedded engine. Unless all is set, a server that holds both sides may give a sample.
func (d *Diff) Differences(ctx context.Context, all bool) (*local.Differences, error) {
	defer d.countFetched()
	return d.runner.Differences(ctx, all)
}

// DifferencesAndTwins is all of Differences, whose TargetRows also has the matching rows of their keys.
// A comparison in place leaves those on the server, so where keys repeat they are fetched by another method.
func (d *Diff) DifferencesAndTwins(ctx context.Context) (*local.Differences, error) {
	if d.Method == rows.InPlace && d.inputs[1].Remote != nil && (d.Key == nil || d.Source.RepeatedKeys+d.Target.RepeatedKeys > 0) {
		again := comparison{runner: d.runner, methods: []rows.Method{rows.Checksum, rows.Stream}}
		if _, err := again.run(ctx); err != nil {
			return nil, err
		}
	}
	return d.Differences(ctx, true)
}

// RepairTarget tells what a repair script must know of the target, which must be a table or a view.
func (d *Diff) RepairTarget(ctx context.Context) (*engine.Target, error) {
	if d.inputs[1].Remote != nil {
		return d.inputs[1].Remote.Target(ctx)
	}
	return d.embedded.engine.Target(ctx, d.inputs[1].Local, d.Tables[1])
}

// CheckUnchanged fails if a file was written while it was read. Call it after the last use of the rows.
func (d *Diff) CheckUnchanged() error { return d.unchanged() }

func (d *Diff) countFetched() {
	for i, count := range d.runner.Fetched() {
		d.Sides()[i].Fetched = count
	}
}

func (d *Diff) export(ctx context.Context) error {
	if d.Options.Export == nil || d.Options.Export.Format == rows.Excel {
		return nil
	}
	d.Options.Report("exporting the differing rows")
	differences, err := d.Differences(ctx, true)
	if err == nil {
		d.Escaped, err = differences.Export(ctx, *d.Options.Export)
	}
	if d.Escaped > 0 {
		d.Warn("the export has an apostrophe before %s that a spreadsheet would run as a formula; export Parquet or JSON Lines to alter none", english.Plural(int(d.Escaped), "value", ""))
	}
	return err
}
