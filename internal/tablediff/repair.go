package tablediff

import (
	"cmp"
	"context"
	"os"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/repair"
)

// RepairRequest asks for a script that makes the target's rows equal the source's.
type RepairRequest struct {
	Path string
	// RunHeld leaves the steps that overwrite or remove rows uncommented.
	RunHeld bool
}

// repairPart is a table's place in a script. It is nil if none was asked for.
type repairPart struct {
	script *repair.Script
	number int
	// only is set if the script has no other table, so that there is none without this one.
	only bool
}

// Repairing calls run, which compares the rows, and writes the request's script to draft.
func (c *Comparison) Repairing(draft string, run func() (*rows.Result, error)) (*rows.Result, error) {
	if draft == "" {
		return run()
	}
	script, err := repair.New(true)
	if err != nil {
		return nil, err
	}
	defer script.Close()
	c.repair = &repairPart{script, 1, true}
	result, err := run()
	if err != nil {
		return nil, err
	}
	summary, err := c.request.Repair.write(script, draft, repair.Options{Source: result.Source.Label, Target: result.Target.Label, Word: c.session.Sentence})
	result.Repair, result.Warnings = &summary.Repair, append(result.Warnings, c.worded(summary.Warnings)...)
	return result, err
}

// Repairing calls run, which compares the tables, and writes the request's script to draft.
func (d *DataComparison) Repairing(draft string, run func() (*DataResult, error)) (_ *DataResult, err error) {
	if draft == "" {
		return run()
	}
	if d.repair, err = repair.New(false); err != nil {
		return nil, err
	}
	defer d.repair.Close()
	result, err := run()
	if err != nil {
		return nil, err
	}
	reasons := map[TableStatus]string{TableFailed: "it could not be compared", TableSourceOnly: "the target has no such table", TableTargetOnly: "the source has no such table"}
	for i, table := range result.Tables {
		if reason, ok := reasons[table.Status()]; ok {
			d.repair.LeaveOut(i+1, table.Name(), fault.Text("%s", reason))
		} else if table.Result != nil && len(table.Result.Gaps) > 0 {
			d.repair.LeaveOut(i+1, table.Name(), fault.Text("the comparison is incomplete"))
		}
	}
	d.repair.Doubt(result.Gaps)
	word := d.workspace.Session().Sentence
	summary, err := d.request.Repair.write(d.repair, draft, repair.Options{Source: result.Source, Target: result.Target, Word: word})
	for _, warning := range summary.Warnings {
		result.Warnings = append(result.Warnings, word(warning))
	}
	result.Repair = &summary.Repair
	return result, err
}

func (d *DataComparison) repairOf(table int) *repairPart {
	if d.repair == nil {
		return nil
	}
	return &repairPart{script: d.repair, number: table + 1}
}

func (r RepairRequest) write(script *repair.Script, draft string, with repair.Options) (summary repair.Summary, err error) {
	file, err := os.OpenFile(draft, os.O_WRONLY, 0)
	if err == nil {
		with.RunHeld = r.RunHeld
		summary, err = script.Write(file, with)
		err = cmp.Or(err, file.Close())
	}
	if summary.Path = r.Path; err != nil {
		return summary, atomicfile.Unwritable(r.Path, err)
	}
	return summary, nil
}

// check refuses a target that is no table, before any row is read.
func (p *repairPart) check(target compare.Input) error {
	switch {
	case p == nil:
		return nil
	case target.Query:
		return unrepairable("a query's rows are stored nowhere; name its table, and choose the rows with %s", option.Where)
	case target.Remote == nil && target.Local.Database.Path == "":
		return unrepairable("the target is a file, which SQL cannot change; make a table the target, or use %s", option.Export)
	}
	return nil
}

func unrepairable(format string, args ...any) error {
	return fault.New(fault.Usage, "%s needs a table to repair, but %s", option.Repair, fault.Text(format, args...))
}

// add writes the table's steps, while its rows can be read.
func (p *repairPart) add(ctx context.Context, diff *compare.Diff) error {
	if p == nil {
		return nil
	}
	if diff.RowDifferences() == 0 {
		if !diff.Complete() {
			p.script.LeaveOut(p.number, diff.Target.Label, fault.Text("what could be compared is equal, but the comparison is incomplete"))
		}
		return nil
	}
	diff.Options.Report("writing the repair script")
	target, err := diff.RepairTarget(ctx)
	switch {
	case err != nil:
		return err
	case p.only && target.Obstacle != "":
		return fault.New(fault.Usage, "%s cannot repair %s: %s; make a table that takes changes the target, or use %s", option.Repair, target.Name, target.Obstacle, option.Export)
	}
	return p.script.Add(ctx, p.number, target, diff.Prepared, diff.DifferencesAndTwins)
}
