package tsql

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

var (
	// unmodelledKinds are the first words of the kinds that belong to a schema's design and are read past.
	unmodelledKinds = words("AGGREGATE ASSEMBLY BROKER CONTRACT DEFAULT FULLTEXT MESSAGE PARTITION QUEUE RULE SEARCH SECURITY SERVICE STATISTICS XML")
	laterKindWords  = words("CATALOG COLLECTION FUNCTION INDEX LIST ON POLICY PRIORITY PROPERTY SCHEMA SCHEME STOPLIST TYPE")
	// listedKinds are those that a report counts, and that can stand in a step's way.
	listedKinds = map[schema.Kind]string{"aggregate": schema.Aggregate, "security": schema.SecurityPolicy, "xml": schema.XMLSchemaCollection}
	// innerWords follow an ALTER, DROP or SET that is a clause of such a statement.
	innerWords = words("ALL BLOCK CHANGE_TRACKING COLUMN CONTRACT FILE FILTER SEARCH STOPLIST")
)

func atUnmodelled(c *cursor) bool {
	return c.peek().in(unmodelledKinds) && !c.at("SERVICE", "MASTER")
}

// parseUnmodelledKind reads up to the name.
func parseUnmodelledKind(c *cursor) schema.Kind {
	kind := schema.Kind(strings.ToLower(c.next().text))
	for c.acceptIn(laterKindWords) {
		continue
	}
	return kind
}

func parseCreateUnmodelled(p *parser, start int) {
	kind := parseUnmodelledKind(&p.cursor)
	onTable := p.peekAt(-1).is("ON")
	parts := p.dottedName("a name")
	name, rest := qualify(parts, p.batch.schema), p.i
	switch {
	case p.err != nil:
		return
	case onTable:
		p.recordUnmodelled(start, name, schema.FullText)
	case kind == "statistics":
		p.expect("ON")
		p.recordUnmodelled(start, p.objectName(), schema.Statistics)
	default:
		skipUnmodelled(p, start)
	}
	p.file.UnmodelledObjects = append(p.file.UnmodelledObjects, p.mention(kind, parts, start))
	if other := (schema.Other{Kind: listedKinds[kind], Name: name}); other.Kind != "" {
		other.Binds = when(other.Kind == schema.SecurityPolicy, p.textFrom(rest))
		p.file.Others = append(p.file.Others, other)
	}
}

// alterPolicy keeps the text, which can put the policy on more tables.
func (p *parser) alterPolicy(start int) {
	parseUnmodelledKind(&p.cursor)
	name, rest := p.objectName(), p.i
	skipUnmodelled(p, start)
	p.file.Others = append(p.file.Others, schema.Other{Kind: schema.SecurityPolicy, Name: name, Binds: p.textFrom(rest)})
}

// skipUnmodelled records the rest of a statement as read past.
func skipUnmodelled(p *parser, start int) {
	for p.skipStatement(); atInnerClause(&p.cursor); p.skipStatement() {
		p.next()
	}
	p.file.Unmodelled = append(p.file.Unmodelled, unmodelledEffect(schema.OtherObjects, p.textFrom(start)).Unmodelled)
}

// atInnerClause tells AFTER INSERT, DROP FILTER PREDICATE and their like from the next statement.
func atInnerClause(c *cursor) bool {
	before, after := c.peekAt(-1), c.peekAt(1)
	return !c.done() && (before.is("AFTER") || before.is("BEFORE")) ||
		(c.at("ALTER") || c.at("DROP") || c.at("SET")) && (after.in(innerWords) || after.is("(") || after.kind == tokString)
}

// PolicyTables lists the tables that a security policy's predicates are on. A bare name has no schema.
func PolicyTables(predicates string) (tables []schema.Name) {
	for c := (cursor{toks: code(predicates)}); !c.done() && c.err == nil; {
		if c.next().is(")") && c.accept("ON") {
			tables = append(tables, qualify(c.dottedName("a name"), ""))
		}
	}
	return tables
}

func unmodelledEffect(what schema.ClauseKind, text string) Effect {
	return Effect{Unmodelled: schema.Clause{What: what, Digest: LooseDigest(text)}}
}

// recordUnmodelled records the rest of a statement as read past.
func (p *parser) recordUnmodelled(start int, of schema.Name, what schema.ClauseKind) {
	if p.err == nil {
		p.skipStatement()
		p.recordAlteration(start, Alteration{Of: of, Effect: unmodelledEffect(what, p.textFrom(start))})
	}
}

var (
	modelledTableOptions = words("CLUSTER DURABILITY MEMORY_OPTIMIZED SYSTEM_VERSIONING")
	// modelledIndexOptions are those that a catalog is read for.
	modelledIndexOptions = words("ALLOW_PAGE_LOCKS ALLOW_ROW_LOCKS BUCKET_COUNT FILLFACTOR IGNORE_DUP_KEY PAD_INDEX")
)

// Modelled reports whether an index option is compared.
func Modelled(option schema.Option) bool { return modelledIndexOptions[option.Name] }

// Unmodelled lists all of an object that is read past, and so is not compared.
func Unmodelled(object *schema.Object) []schema.Clause {
	list := slices.Clone(object.Unmodelled)
	// The owner keeps the same clause on another column or index from matching.
	add := func(what schema.ClauseKind, owner string, toks []token) {
		if len(toks) > 0 {
			list = append(list, schema.Clause{What: what, Digest: Digest(QuoteName(strings.ToLower(owner)) + plainTokens(toks, schema.IgnoreCase))})
		}
	}
	for _, c := range object.Constraints {
		owner := strings.Join(c.Index.KeyNames(), ",")
		if c.Index.Storage != "" {
			add(schema.Filegroups, owner, withoutPrimary(code(c.Index.Storage)))
		}
		for _, o := range c.Index.Options {
			if !Modelled(o) && !isCompression(o) {
				add(schema.IndexOptions, owner, code(o.Name+"="+o.Value))
			}
		}
	}
	if object.Table == nil {
		return list
	}
	for i := range object.Table.Columns {
		column := &object.Table.Columns[i]
		if text := column.Type.XMLSchema; text != "" {
			// CONTENT is the default, which exports spell out.
			add(schema.XMLSchemas, column.Name, slices.DeleteFunc(code(text), func(t token) bool { return t.is("CONTENT") }))
		}
		for _, attribute := range column.Unmodelled {
			add(schema.SpecialColumns, column.Name, code(attribute.Text))
		}
	}
	if ExternalSettings(object.Table) != nil {
		return list
	}
	storage, options := unmodelledOptions(object.Table.Options)
	add(schema.Filegroups, "", withoutPrimary(storage))
	for _, item := range options {
		if item[0].in(layoutOptions) && !object.Table.External {
			add(schema.Layout, "", item)
		} else if !item[0].is(CompressionOption) {
			add(schema.TableOptions, "", item)
		}
	}
	return list
}

func unmodelledOptions(text string) (storage []token, options [][]token) {
	for c := (cursor{toks: code(text)}); !c.done(); {
		switch start := c.i; {
		case skipFilegroup(&c):
			storage = append(storage, c.toks[start:c.i]...)
		case c.accept("WITH"):
			options = append(options, slices.DeleteFunc(items(c.group()), func(item []token) bool {
				return item[0].in(modelledTableOptions) || len(PersistentOptions([]schema.Option{option(item)})) == 0
			})...)
		default:
			options = append(options, []token{c.next()})
		}
	}
	return storage, options
}

// withoutPrimary leaves out a placement on the filegroup that every database has, which exports spell out,
// and one on a partition scheme, which is compared.
func withoutPrimary(toks []token) []token {
	var rest []token
	for i := 0; i < len(toks); i++ {
		switch {
		case toks[i].is("ON") && i+4 < len(toks) && toks[i+2].is("("):
			i += 4
		case toks[i].in(storageWords) && i+1 < len(toks) && schema.IgnoreCase.Contains([]string{"primary", "default"}, toks[i+1].value()):
			i++
		default:
			rest = append(rest, toks[i])
		}
	}
	return rest
}
