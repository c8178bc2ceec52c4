// Package repair writes the script that makes a target's rows equal the source's. It runs none of it.
//
// Each step loads its rows into a work table, and applies them with one statement that checks the old values.
// A table's steps are spooled while its comparison is open, and put in order once all tables are known.
package repair

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Script collects the steps of each table. Tables can be added at the same time.
type Script struct {
	dir   tempdir.Dir
	alone bool
	mutex sync.Mutex
	parts []*part
	gaps  []string
}

// Summary tells what a script does.
type Summary struct {
	rows.Repair
	Warnings []fault.Message
}

// part is what a script has for one table.
type part struct {
	Summary
	number int
	// label and relation name the table, for people and in SQL.
	label, relation string
	script          *engine.Script
	path            string
	steps           []step
	reseed          string
	// parents has the other tables that it refers to, with true for those that must get their rows first.
	parents map[string]bool
	// hold says why its new rows cannot be added by themselves. blocks is set if those of its children cannot.
	hold   string
	blocks bool
	// partial is set if its rows may still differ afterwards.
	partial bool
}

func (p *part) note(format string, args ...any) {
	p.Warnings = append(p.Warnings, fault.Text("in the repair of %s, %s", p.label, fault.Text(format, args...)))
}

// New starts a script, for one table if alone is set. Close removes its temporary files.
func New(alone bool) (*Script, error) {
	dir, err := tempdir.New()
	if err != nil {
		return nil, datafile.TempUnwritable(os.TempDir(), err)
	}
	return &Script{dir: dir, alone: alone}, nil
}

// Close may be called again.
func (s *Script) Close() { s.dir.Remove() }

// LeaveOut records a table that the script does not repair, in place of any steps for it. Its number orders it among the others.
func (s *Script) LeaveOut(number int, name string, why fault.Message) {
	s.keep(&part{number: number, partial: true, Summary: Summary{rows.Repair{LeftOut: 1}, []fault.Message{fault.Text("%s is not repaired: %s", name, why)}}})
}

// Doubt records why there may be tables that the script knows nothing of.
func (s *Script) Doubt(gaps []string) { s.gaps = gaps }

func (s *Script) keep(p *part) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.parts = append(slices.DeleteFunc(s.parts, func(other *part) bool { return other.number == p.number }), p)
}

// Finder gives all differences, with every row of the target that shares a key with one.
type Finder func(context.Context) (*local.Differences, error)

// Add writes the steps of a table whose rows differ. A table that cannot be made equal is left out whole, with the reason.
func (s *Script) Add(ctx context.Context, number int, target *engine.Target, prepared *rows.Prepared, find Finder) error {
	err := s.add(ctx, number, target, prepared, find)
	if why, ok := errors.AsType[obstacleError](err); ok {
		s.LeaveOut(number, target.Name, why.Message)
		return nil
	}
	return err
}

func (s *Script) add(ctx context.Context, number int, target *engine.Target, prepared *rows.Prepared, find Finder) (err error) {
	switch {
	case target.Obstacle != "":
		return obstacle("%s", target.Obstacle)
	case len(prepared.Gaps) > 0:
		return obstacle("the comparison is incomplete, so a row that seems missing or surplus may only be hidden")
	}
	t := &table{Target: target, result: prepared.Result, alone: s.alone}
	if t.diff, err = find(ctx); err != nil {
		return err
	}
	if t.diff.Sampled {
		return obstacle("only a sample of its differing rows could be read")
	}
	t.sortColumns(prepared)
	var dropped []string
	for {
		t.part = &part{number: number, label: target.Name, relation: target.Relation, script: target.Script, parents: map[string]bool{}}
		t.path = filepath.Join(s.dir.Path, fmt.Sprint(number, ".sql"))
		err = t.spoolSteps(ctx)
		// A column that was not compared is copied only if all its values fit.
		why, _ := errors.AsType[obstacleError](err)
		if c := why.column; c == nil || c.compared || c.isRequired() {
			break
		}
		why.column.inserted, dropped = false, append(dropped, why.column.Name)
	}
	if dropped != nil {
		t.note("new rows get no value for %s, since the source's do not fit", rows.QuoteAll(dropped))
	}
	if err == nil {
		s.keep(t.part)
	}
	return err
}

func (t *table) spoolSteps(ctx context.Context) (err error) {
	if err := t.findObstacle(); err != nil {
		return err
	}
	t.addNotes()
	wanted := either(local.OnlyInSource, local.OnlyInTarget, pairsDiffering(t.columns))
	t.rows, err = t.diff.Engine.Stage(ctx, fmt.Sprintf("SELECT row_number() OVER (ORDER BY %s) AS n, * FROM %s r WHERE %s", rows.List(t.diff.Order()), t.diff.Relation, wanted))
	if err != nil {
		return err
	}
	changes, err := t.plan(ctx)
	if err != nil {
		return err
	}
	file, err := os.Create(t.path)
	if err != nil {
		return datafile.TempUnwritable(os.TempDir(), err)
	}
	defer file.Close()
	t.spool = &spool{out: bufio.NewWriterSize(file, 1<<16)}
	for _, c := range changes {
		if err := t.write(ctx, c); err != nil {
			return err
		}
	}
	if err := cmp.Or(t.spool.out.Flush(), file.Close()); err != nil {
		return datafile.TempUnwritable(os.TempDir(), err)
	}
	return nil
}
