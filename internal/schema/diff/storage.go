package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/feature"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// storageComparer compares where and how the rows of tables and indexes are kept.
type storageComparer struct{ *comparison }

// hasStorage is false of most objects, which spares them the comparison.
func hasStorage(object *schema.Object) bool {
	partitioned := func(options string) bool {
		scheme, _ := tsql.PartitionedBy(options)
		return scheme != ""
	}
	if t := object.Table; t != nil && t.Options != "" && (t.External || partitioned(t.Options) || strings.Contains(strings.ToUpper(t.Options), tsql.CompressionOption)) {
		return true
	}
	return slices.ContainsFunc(object.Constraints, func(c schema.Constraint) bool {
		return c.Index.Storage != "" && partitioned(c.Index.Storage) || slices.ContainsFunc(c.Index.Options, func(o schema.Option) bool { return o.Name == tsql.CompressionOption })
	})
}

// compare takes the target's partner of each of the source's constraints.
func (r storageComparer) compare(change *Change, partners map[*schema.Constraint]*schema.Constraint) {
	source, target := change.Source, change.Target
	if !r.knows(schema.PartStorage) || !hasStorage(source) && !hasStorage(target) {
		return
	}
	anew := func(c *schema.Constraint) bool {
		return slices.ContainsFunc(change.Constraints, func(d ConstraintChange) bool { return d.Source == c && !d.OnlyName && !d.OnlyState })
	}
	moved := false
	if source.Table != nil {
		r.compareExternal(change)
		moved = r.comparePartitioning(change, nil, nil)
		// A new clustered index brings its compression, if it states one.
		if rows := tsql.Clustered(source); rows == nil || !anew(rows) || rows.Index.Type == schema.RowStore && !hasStorage(&schema.Object{Constraints: []schema.Constraint{*rows}}) {
			r.compareCompression(change, nil, nil)
		}
	}
	for i := range source.Constraints {
		c := &source.Constraints[i]
		// A disabled index has no rows.
		if old := partners[c]; old != nil && c.Indexed() && !anew(c) && !c.Disabled && !old.Disabled && (!c.Index.Clustered || source.Table == nil) {
			if r.compareCompression(change, c, old); !moved {
				r.comparePartitioning(change, c, old)
			}
		}
	}
}

// storageOf is a feature that stands for an index, or for a table's rows.
func storageOf(kind schema.Kind, object *schema.Object, index, old *schema.Constraint) *schema.Feature {
	f := &schema.Feature{Kind: kind, On: schema.Owner{Kind: object.Kind, Name: object.Name}}
	if index != nil {
		f.On.Class, f.On.Member = schema.OfIndex, either(index.EngineNamed() || old.EngineNamed(), old.Name, index.Name)
	}
	return f
}

func (r storageComparer) compareCompression(change *Change, index, old *schema.Constraint) {
	of := func(side Side, object *schema.Object, c *schema.Constraint) ([]string, bool) {
		if scheme, _ := tsql.Partitioning(object, c); scheme != "" {
			return tsql.Compression(object, c, feature.Partitions(side.Features)[strings.ToLower(scheme)])
		}
		return tsql.Compression(object, c, 1)
	}
	a, readA := of(r.Source, change.Source, index)
	b, readB := of(r.Target, change.Target, old)
	if !readA || !readB {
		r.leaveOut("the compression of single partitions", fault.Text("their number is not known; add the partition function and scheme to the files"), true, change.Name)
		return
	}
	if slices.Equal(a, b) {
		return
	}
	values := func(each []string, object *schema.Object, c *schema.Constraint) *schema.Feature {
		f, rows := storageOf(schema.KindCompression, change.Source, index, old), cmp.Or(c, tsql.Clustered(object))
		f.Values = tsql.CompressionValues(each, rows != nil && rows.Index.Type == schema.ColumnStore)
		return f
	}
	source, target := values(a, change.Source, index), values(b, change.Target, old)
	if r.aspect(change, "the "+source.Title(), strings.Join(source.Values, ", "), strings.Join(target.Values, ", ")) {
		change.lastAbout(FeatureChange{source, target})
	}
	change.Features = append(change.Features, FeatureChange{source, target})
}

func (r storageComparer) comparePartitioning(change *Change, index, old *schema.Constraint) bool {
	of := func(object *schema.Object, c *schema.Constraint) (*schema.Feature, string) {
		f := storageOf(schema.KindPartitioning, change.Source, index, old)
		scheme, column := tsql.Partitioning(object, c)
		if scheme == "" {
			return f, "none"
		}
		f.Set("SCHEME", tsql.QuoteName(scheme))
		return f, scheme + " (" + column + ")"
	}
	source, a := of(change.Source, index)
	target, b := of(change.Target, old)
	differs := r.namedAspect(change, "the "+source.Title(), a, b)
	if differs {
		change.lastAbout(FeatureChange{source, target})
		change.Features = append(change.Features, FeatureChange{source, target})
	}
	return differs
}

func (r storageComparer) compareExternal(change *Change) {
	source, target := change.Source.Table, change.Target.Table
	change.Settings.External = r.aspect(change, "it", flag(source.External, "external"), flag(target.External, "external"))
	if a, b := tsql.ExternalSettings(source), tsql.ExternalSettings(target); a != nil && b != nil {
		for _, detail := range r.featureDetails("its ", a, b) {
			r.found(change, detail)
			change.Settings.External = true
		}
	}
}
