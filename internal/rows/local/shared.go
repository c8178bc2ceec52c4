package local

import (
	"context"
	"slices"
)

// dropShared sets aside the rows of the files that two versions of a table share, of which it reads only the keys.
func (r *run) dropShared(ctx context.Context, job *Prefiltering) error {
	if !r.sharesRows() {
		return nil
	}
	own := *job
	for i := range own.Relations {
		var err error
		if own.Relations[i], err = r.partOf(ctx, i, r.Tables[i].Split.Own); err != nil {
			return err
		}
	}
	var shared [2]string
	for i := range shared {
		var err error
		if shared[i], err = r.partOf(ctx, i, r.Tables[i].Split.Shared); err != nil {
			return err
		}
	}
	left, err := r.engine.DropShared(ctx, own, shared)
	if left != nil {
		job.Relations, r.dropped = left.Relations, left.Dropped
		r.plan.source.relation, r.plan.target.relation = left.Relations[0], left.Relations[1]
	}
	return err
}

// sharesRows reports whether a row of a shared file is sure to equal itself, and to meet both filters or neither.
func (r *run) sharesRows() bool {
	source, target := r.Tables[0], r.Tables[1]
	if source.Split == nil || target.Split == nil || source.Filtered || target.Filtered {
		return false
	}
	for _, pair := range slices.Concat(r.Keys, r.Values) {
		field := r.plan.source.fields[pair.Source]
		forms := r.engine.Compare(field, field, r.NumericMatch(pair)).Forms
		if source.Split.Origins[pair.Source] != target.Split.Origins[pair.Target] || forms[0] != forms[1] {
			return false
		}
	}
	// A filter may name any column.
	filter := r.Options.Condition(0).Text
	return filter == r.Options.Condition(1).Text &&
		(filter == "" || slices.Equal(source.Columns, target.Columns) && slices.Equal(source.Split.Origins, target.Split.Origins))
}

// partOf is the plan's relation for some of a side's rows.
func (r *run) partOf(ctx context.Context, side int, relation string) (string, error) {
	part := *r.Prepared
	part.Tables[side].Relation = relation
	table, err := Filter(ctx, r.engine, &part, side)
	return newSide(r.engine, side, table).relation, err
}
