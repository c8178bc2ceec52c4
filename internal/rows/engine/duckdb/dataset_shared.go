//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/prefilter"
)

// split tells two versions of a Delta table which of their rows are in the files that they share.
func split(ctx context.Context, sets [2]*parquetSet, tables *[2]rows.Table) (err error) {
	if sets[0] == nil || sets[1] == nil {
		return nil
	}
	shared, own := dataset.Shared([2]*dataset.Table{sets[0].side.Dataset, sets[1].side.Dataset})
	for i := 0; i < len(sets) && shared != nil && err == nil; i++ {
		s, halves := sets[i], new(rows.Split)
		for at, field := range s.side.Dataset.Delta.Columns {
			field.Name = ""
			halves.Origins = append(halves.Origins, fmt.Sprintf("%t %#v %d", s.side.Dataset.Delta.ByID, field, s.byPartition[at]))
		}
		if halves.Own, err = s.view(ctx, own[i]); err == nil {
			halves.Shared, err = s.view(ctx, shared)
		}
		tables[i].Split = halves
	}
	return err
}

// DropShared drops the shared rows that are alone under their key, as DropIdentical would. It gives nil if that would not pay, or cannot be done.
func (e *Engine) DropShared(ctx context.Context, own local.Prefiltering, shared [2]string) (*local.Remainder, error) {
	left, err := e.dropShared(ctx, own, shared)
	if err != nil {
		// If a side is at fault, the plan will find that out and say so.
		return nil, ctx.Err()
	}
	return left, nil
}

func (e *Engine) dropShared(ctx context.Context, own local.Prefiltering, shared [2]string) (*local.Remainder, error) {
	own.Values = nil
	s, count, release, err := e.beginPrefilter(ctx, own, shared[0])
	if err != nil {
		return nil, err
	}
	defer release()
	left := &local.Remainder{Relations: own.Relations, Dropped: count}
	if s.meetKeys(ctx, prefilter.Mark, prefilter.Probe, shared[0], own.Relations) == nil {
		return left, nil
	}
	s.Clear()
	if err := s.meetKeys(ctx, prefilter.Enter, prefilter.Keep, shared[0], own.Relations); err != nil {
		return nil, err
	}
	if !s.ClaimAll() {
		return left, nil
	}
	s.Shortlist()
	needed, err := s.neededKeys(ctx, own, shared[0])
	if err != nil {
		return nil, err
	}
	if keys, err := e.db.count(ctx, needed); keys == 0 {
		return left, err
	}
	for side, relation := range shared {
		on := make([]string, len(own.Keys))
		for i, key := range s.arguments[side] {
			on[i] = same(key, fmt.Sprint("k", i))
		}
		kept, err := e.db.stage(ctx, fmt.Sprintf("SELECT r.* FROM %s r SEMI JOIN %s k ON %s", relation, needed, strings.Join(on, " AND ")))
		if err != nil {
			return nil, err
		}
		taken, err := e.db.count(ctx, kept)
		if err != nil {
			return nil, err
		}
		left.Relations[side], left.Dropped = fmt.Sprintf("(SELECT * FROM %s r UNION ALL SELECT * FROM %s r)", own.Relations[side], kept), count-taken
	}
	return left, nil
}

// meetKeys scans the keys of the shared rows in one stage, and those of each side's own in another.
func (s *prefiltering) meetKeys(ctx context.Context, first, second prefilter.Stage, shared string, own [2]string) error {
	_, err := s.scan(ctx, first, 0, shared)
	for side := 0; side < len(own) && err == nil; side++ {
		_, err = s.scan(ctx, second, side, own[side])
	}
	return err
}

// neededKeys are those of shared rows that the plan must see: they are repeated, hold a NULL, or are also in a side's own rows.
// The hashes find all such keys and a few more, so it is their values that settle it.
func (s *prefiltering) neededKeys(ctx context.Context, own local.Prefiltering, shared string) (string, error) {
	names := rows.Numbered("k", s.keys)
	keysOf := func(side int, relation, mark string) string {
		return fmt.Sprintf("SELECT %s, %s FROM %s r", mark, rows.List(s.arguments[side]), relation)
	}
	needed := []string{"count(*) > 1"}
	for i := 0; i < len(names) && own.Keyed; i++ {
		needed = append(needed, names[i]+" IS NULL")
	}
	s.Begin(prefilter.Unclaimed)
	return s.db.stage(ctx, fmt.Sprintf("SELECT %[1]s FROM (%[2]s WHERE %[3]s UNION ALL %[4]s UNION ALL %[5]s) r(shared, %[1]s) GROUP BY %[1]s HAVING bool_or(shared) AND (%[6]s)",
		rows.List(names), keysOf(0, shared, "true"), call(prefilterFunction, s.arguments[0]...), keysOf(0, own.Relations[0], "false"), keysOf(1, own.Relations[1], "false"), strings.Join(needed, " OR ")))
}
