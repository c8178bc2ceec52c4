package tablediff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// DataResult is the outcome for each table in scope, by name.
type DataResult struct {
	// Source and Target are the labels of the databases.
	Source, Target string
	Tables         []TableOutcome
	Warnings       []string
	// Gaps tell of tables in scope that may have been passed over.
	Gaps []string
	// VisibleOnly is set if an engine cannot tell whether it hides tables from the login.
	VisibleOnly bool
	// Repair is set if a repair script was written.
	Repair *rows.Repair
	// Where is the filter of the tables that have its columns, and Exported the place of the differing rows.
	Where, Exported string
	// Config is the text for the request's ConfigPath, if it has one.
	Config, ConfigPath string
	// Project is set if the tables are a project's models, which are then upstream first.
	Project *project.Changes
}

// TableOutcome is one table. It has a Result or an Error, unless it is on one side only.
type TableOutcome struct {
	// Source and Target are its names there, or empty.
	Source, Target string
	// Renamed is set if they differ in more than the schema.
	Renamed bool
	Result  *rows.Result
	Error   *fault.Error
	// Export is the file with its differing rows, if it has one of its own.
	Export string
	// Model is set for the table of a project's model.
	Model *project.Model
	// Served has what a table diff calls the two, on a served workspace.
	Served []string
}

// TableStatus is a TableOutcome in a word.
type TableStatus string

// The statuses. A table that is incomplete has no difference in what could be compared.
const (
	TableIdentical  TableStatus = "identical"
	TableDifferent  TableStatus = "different"
	TableIncomplete TableStatus = "incomplete"
	TableFailed     TableStatus = "failed"
	TableSourceOnly TableStatus = "source_only"
	TableTargetOnly TableStatus = "target_only"
)

// Name is the model's, or else the source's name for the table, if it has one.
func (t TableOutcome) Name() string {
	if t.Model != nil {
		return t.Model.Name
	}
	return cmp.Or(t.Source, t.Target)
}

// Status sums the outcome up.
func (t TableOutcome) Status() TableStatus {
	switch {
	case t.Error != nil:
		return TableFailed
	case t.Target == "":
		return TableSourceOnly
	case t.Source == "":
		return TableTargetOnly
	case t.Result.Differs():
		return TableDifferent
	case !t.Result.Complete():
		return TableIncomplete
	}
	return TableIdentical
}

// Count is the number of tables with any of the statuses.
func (d *DataResult) Count(statuses ...TableStatus) (n int) {
	for _, table := range d.Tables {
		if slices.Contains(statuses, table.Status()) {
			n++
		}
	}
	return n
}

// Differs reports whether any table was found to differ, or is on one side only.
func (d *DataResult) Differs() bool {
	return d.Count(TableDifferent, TableSourceOnly, TableTargetOnly) > 0
}

// Complete reports whether every table on both sides was compared in full.
func (d *DataResult) Complete() bool {
	return len(d.Gaps) == 0 && !slices.ContainsFunc(d.Tables, func(t TableOutcome) bool { return t.Error != nil || t.Result != nil && !t.Result.Complete() })
}

// WithinMaxDiff reports whether every table is on both sides, and differs by no more than it may.
func (d *DataResult) WithinMaxDiff() bool {
	return !slices.ContainsFunc(d.Tables, func(t TableOutcome) bool { return t.Error == nil && (t.Result == nil || !t.Result.WithinMaxDiff()) })
}

// judgeFilter keeps a filter that fits no table, or leaves no row, from passing for one that worked.
func (d *DataResult) judgeFilter(where string) error {
	var filtered, left int64
	var lacking []string
	for _, table := range d.Tables {
		switch r := table.Result; {
		case r == nil:
		case r.Unfiltered == nil:
			filtered, left = filtered+1, left+r.Source.Rows+r.Target.Rows
		case lacking == nil || len(r.Unfiltered) < len(lacking):
			lacking = r.Unfiltered
		}
	}
	switch d.Where = strings.TrimSpace(where); {
	case filtered == 0 && lacking != nil && d.Count(TableFailed) == 0:
		return fault.New(fault.ColumnMissing, "no table has all the columns of %s on both sides; check the spelling of %s", option.Where, strings.Join(lacking, ", "))
	case d.Where != "" && filtered > 0 && left == 0:
		d.Gaps = append(d.Gaps, "the filter left no rows in any table that has its columns")
	}
	return nil
}
