package schemadiff

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/policy"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Items is the outcome of comparing two Fabric workspaces, item by item.
type Items struct {
	// Source and Target are the sides' labels.
	Source, Target string
	// List is in the order in which to deploy. Items that cannot be deployed come last.
	List   []*Item
	Cycles []Cycle
	// Gaps are sentences about what was not read, and is of no one item.
	Gaps []string
	// Blank names the items of which neither side holds any SQL.
	Blank []string
	// Excluded names those that the request leaves out.
	Excluded []string
	// Unmatched are the approvals that fit no change of any item.
	Unmatched []policy.Approval
	TakenAt   time.Time
	Namer     fault.Namer

	// whole stands for the run itself: its request, its sides and its default folder.
	whole *Comparison
}

// Item is one database of a workspace. It has a Comparison, or else an Err.
type Item struct {
	Name string
	// Folder is Name, made safe for every file system.
	Folder string
	// OnlyIn is "source" or "target" if the other side has no such item.
	OnlyIn string
	// Retyped has the item's type in the source and in the target, if those are of two kinds.
	Retyped []string
	// Waits are its changed modules that name an object of another item, of which a step is held.
	Waits []Wait
	// Needs are the items that the source's modules name.
	Needs []Need
	*Comparison
	Err error
	// Saved is set by Save.
	Saved Saved

	source, target, base *workspace.Item
}

// Compared lists the comparisons of the items that were read.
func (all *Items) Compared() (list []*Comparison) {
	for _, item := range all.List {
		if item.Err == nil {
			list = append(list, item.Comparison)
		}
	}
	return list
}

// Complete reports whether every item was read and compared.
func (all *Items) Complete() bool {
	return len(all.Gaps) == 0 && !slices.ContainsFunc(all.List, func(item *Item) bool { return item.Err != nil || !item.Complete() })
}

// Differs reports whether any item does.
func (all *Items) Differs() bool { return slices.ContainsFunc(all.List, (*Item).Differs) }

// Differs reports whether an object of the item differs, or its type, or it is on one side only.
func (item *Item) Differs() bool {
	return item.OnlyIn != "" || item.Retyped != nil || item.Err == nil && item.Differences() > 0
}

// RunItems compares two workspaces. It returns nil if neither side is one, and Run then compares them.
func RunItems(ctx context.Context, w workspace.Workspace, request Request) (*Items, error) {
	whole := newComparison(w, request)
	sides, err := whole.listItems(ctx)
	if err != nil || !slices.ContainsFunc(sides, (*workspace.Items).Several) {
		if err == nil && len(request.ExcludeItems) > 0 {
			err = fault.New(fault.Usage, "%s is for a workspace with several items, and neither side is one; leave it out", option.ExcludeItem)
		}
		return nil, err
	}
	if len(sides[0].List)+len(sides[1].List) == 0 && !sides[0].Whole && !sides[1].Whole {
		return nil, fault.New(fault.SideInvalid, "the base is a workspace with several items, and the source and the target are not; give the base's folder for the same item")
	}
	all := &Items{TakenAt: whole.TakenAt, Namer: w.Namer, whole: whole}
	if err := all.pair(ctx, [2]*workspace.Items(sides)); err != nil {
		return nil, err
	}
	if err := all.pairBase(ctx, sides[len(sides)-1], sides[0]); err != nil {
		return nil, err
	}
	if err := all.read(ctx); err != nil {
		return nil, err
	}
	if err := all.compare(ctx); err != nil {
		return nil, err
	}
	return all, all.link(ctx)
}

func (c *Comparison) listItems(ctx context.Context) (sides []*workspace.Items, err error) {
	_, mappingErr := assignments(option.MapDatabase, "FROM=TO", c.Request.MapDatabases)
	_, renamesErr := declaredRenames(c.Request.Renames, c.workspace.Config, c.Namer.Of(option.Rename))
	if err := cmp.Or(checkKind(c.Request.TargetKind), mappingErr, renamesErr, checkPatterns(c.Request.filter(), c.allow), c.readRules(), c.openSides()); err != nil {
		return sides, err
	}
	group, ctx := errgroup.WithContext(ctx)
	given := slices.DeleteFunc([]*workspace.Schema{c.from, c.to, c.base}, func(side *workspace.Schema) bool { return side == nil })
	sides = make([]*workspace.Items, len(given))
	for i, side := range given {
		group.Go(func() (err error) { sides[i], err = c.workspace.Items(ctx, side); return err })
	}
	return sides, group.Wait()
}

// eachItem runs a few at a time, as reading one is often waiting for its server.
func eachItem[T any](ctx context.Context, items []T, do func(T) error) error {
	var group errgroup.Group
	group.SetLimit(max(runtime.GOMAXPROCS(0), 4))
	errs := make([]error, len(items))
	for i, item := range items {
		group.Go(func() error {
			if ctx.Err() == nil {
				errs[i] = do(item)
			}
			return nil
		})
	}
	return cmp.Or(group.Wait(), ctx.Err(), cmp.Or(errs...))
}

// read fails only if no item can be read, as the cause is then seldom an item's own.
func (all *Items) read(ctx context.Context) error {
	var sides []*workspace.Item
	for _, item := range all.List {
		var together []*workspace.Schema
		for _, side := range []*workspace.Item{item.source, item.target, item.base} {
			if side != nil {
				sides, together = append(sides, side), append(together, side.Schema)
			}
		}
		workspace.ReadTogether(together...)
	}
	if err := eachItem(ctx, sides, func(side *workspace.Item) error { side.Load(ctx); return nil }); err != nil {
		return err
	}
	for _, item := range all.List {
		if item.Err = cmp.Or(item.Err, all.unreadable(item)); item.Err == nil {
			item.Comparison = all.comparisonOf(item)
		}
	}
	if len(all.Compared()) == 0 && len(all.List) > 0 {
		return fault.Wrap(all.List[0].Err, "no item can be compared. For %s, %s", all.List[0].Name, fault.From(all.List[0].Err).Message)
	}
	return nil
}

func (all *Items) unreadable(item *Item) error {
	if item.base != nil && item.base.Err != nil {
		return fault.Wrap(item.base.Err, "in the base, %s", fault.From(item.base.Err).Message)
	}
	for i, side := range []*workspace.Item{item.source, item.target} {
		label, other := []string{all.Source, all.Target}[i], []*workspace.Item{item.target, item.source}[i]
		switch {
		case side == nil:
		case side.Err != nil:
			return fault.Wrap(side.Err, "in %s, %s", label, fault.From(side.Err).Message)
		case side.Blank && other != nil && other.Err == nil && !other.Blank && !other.DB.FromFiles:
			return fault.New(fault.SideInvalid, "%s does not hold its objects, as Fabric exports none of a %s; compare it with a snapshot, or leave it out with %s", label, side.Type, option.ExcludeItem)
		}
	}
	if source, target := item.source, item.target; item.OnlyIn == "" && !source.Blank && !target.Blank && source.DB.Empty() && !target.DB.Empty() && !all.whole.Request.AllowEmpty {
		return emptyError(source.Schema, false)
	}
	return nil
}

// comparisonOf sets an item's two sides against each other. A side that lacks it is an empty database of the same kind.
func (all *Items) comparisonOf(item *Item) *Comparison {
	c := newComparison(all.whole.workspace, all.whole.Request)
	c.Item, c.TakenAt, c.from, c.to = item.Name, all.TakenAt, all.whole.from.Absent(), all.whole.to.Absent()
	if item.source != nil && !item.source.Blank {
		c.from = item.source.Schema
	}
	if item.target != nil && !item.target.Blank {
		c.to = item.target.Schema
	}
	c.from.DB.Label, c.to.DB.Label, c.base = all.Source, all.Target, all.baseOf(item)
	request := &c.Request
	if cmp.Or(c.to.DB.Settings.Platform, c.from.DB.Settings.Platform) != "" {
		request.TargetKind = ""
	}
	if c.to.Server == nil {
		request.CheckData, request.ShowValues = false, false
	}
	// A flag that frees steps was not meant to empty a database which the source has never heard of.
	if item.OnlyIn == "target" && !request.AllowEmpty {
		request.RunHeld, request.Allow, request.AllowIfSafe, c.allow = false, nil, false, nil
		request.ShowValues = request.ShowValues && request.CheckData
	}
	return c
}

// compare judges filters and renames by the whole workspace, since most of them fit one item alone.
func (all *Items) compare(ctx context.Context) error {
	compared, source, target := all.Compared(), &schema.Database{}, &schema.Database{}
	for _, c := range compared {
		for i, db := range []*schema.Database{c.from.DB, c.to.DB} {
			into := []*schema.Database{source, target}[i]
			into.Schemas, into.Objects, into.Extras = append(into.Schemas, db.Schemas...), append(into.Objects, db.Objects...), append(into.Extras, db.Extras...)
		}
	}
	if err := all.whole.checkFilters(source, target); err != nil {
		return err
	}
	err := eachItem(ctx, compared, func(c *Comparison) error {
		c.UnmatchedSchemas, c.UnmatchedPatterns = all.whole.UnmatchedSchemas, all.whole.UnmatchedPatterns
		_, err := c.run(ctx)
		return fault.Wrap(err, "for the item %s, %s", c.Item, fault.From(err).Message)
	})
	if err != nil {
		return err
	}
	all.shareApprovals()
	return shareRenames(compared, all.Namer.Of(option.Rename))
}

// shareApprovals moves to the workspace those that no item matches.
func (all *Items) shareApprovals() {
	compared, misses := all.Compared(), map[policy.Approval]int{}
	for _, c := range compared {
		for _, approval := range c.Review.Unmatched {
			misses[approval]++
		}
		c.Review.Unmatched = nil
	}
	all.Unmatched = slices.DeleteFunc(slices.Clone(all.whole.rules.approvals), func(a policy.Approval) bool { return misses[a] < len(all.List) })
}

// Gate is a comparison that holds only the failures of all items, and the approvals that match none.
func (all *Items) Gate() *Comparison {
	gate := newComparison(all.whole.workspace, all.whole.Request)
	gate.Review = policy.Review{Fingerprints: map[*diff.Change]string{}, Unmatched: all.Unmatched}
	for _, c := range all.Compared() {
		for _, failure := range c.Failures {
			change := new(*failure.Change)
			change.Name = bind.QualifyName(c.Item, change.Name)
			gate.Review.Fingerprints[change] = c.Review.Fingerprints[failure.Change]
			gate.Failures = append(gate.Failures, policy.Failure{Change: change, Hazards: failure.Hazards})
		}
	}
	return gate
}

// shareRenames leaves out of each item the declared renames that fit another, and refuses one that fits none.
func shareRenames(compared []*Comparison, origin string) error {
	misfits := map[schema.Rename]int{}
	for _, c := range compared {
		for _, u := range c.Unapplied {
			if !u.Done && !u.Waits {
				misfits[u.Rename]++
			}
		}
	}
	for _, c := range compared {
		c.Unapplied = slices.DeleteFunc(c.Unapplied, func(u diff.UnappliedRename) bool {
			declared := u.Origin == origin || u.Origin == config.DefaultName
			has := func(o *schema.Object) bool { return c.Casing.Key(o.Name) == c.Casing.Key(u.From) }
			return declared && !u.Done && !u.Waits && misfits[u.Rename] < len(compared) && (u.FromColumn != "" || !slices.ContainsFunc(c.Before.Objects, has))
		})
		if err := checkRenames(c.Result, origin); err != nil {
			return fault.Wrap(err, "for the item %s, %s", c.Item, fault.From(err).Message)
		}
	}
	return nil
}
