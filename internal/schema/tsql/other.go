package tsql

import (
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

var (
	indexPrefixes = words("CLUSTERED COLUMNSTORE JSON NONCLUSTERED PRIMARY SELECTIVE SPATIAL UNIQUE VECTOR XML")
	// schemaScoped are the uncompared kinds that a compared object can name.
	schemaScoped = words("AGGREGATE SEQUENCE SYNONYM TYPE")
	// otherCreates are the remaining words that may follow CREATE.
	otherCreates = words(`APPLICATION ASSEMBLY ASYMMETRIC AVAILABILITY BROKER CERTIFICATE COLUMN CONTRACT
		CREDENTIAL CRYPTOGRAPHIC DATABASE DEFAULT ENDPOINT EVENT EXTERNAL FULLTEXT LOGIN MASTER MESSAGE
		PARTITION QUEUE REMOTE RESOURCE ROLE ROUTE RULE SEARCH SECURITY SERVER SERVICE STATISTICS SYMMETRIC
		USER WORKLOAD`)
)

// createOther reads a CREATE of a kind that is not compared.
func (p *parser) createOther(start int) {
	prefixes := 0
	for p.peekAt(prefixes).in(indexPrefixes) {
		prefixes++
	}
	switch word := p.peek(); {
	case p.peekAt(prefixes).is("INDEX"):
		p.i += prefixes + 1
		p.createIndex(start)
	case p.accept("TRIGGER"):
		p.other("trigger", schema.Name{})
		p.skipTrigger()
	case p.accept("XML", "SCHEMA", "COLLECTION"):
		p.other("XML schema collection", p.objectName())
	case p.accept("SECURITY", "POLICY"):
		name, from := p.objectName(), p.i
		for !p.done() && !p.at(";") && !p.at("CREATE") && !p.at("ALTER") {
			p.next()
		}
		if p.err == nil {
			p.file.Others = append(p.file.Others, schema.Other{Kind: "security policy", Name: name, Binds: p.textFrom(from)})
		}
	case p.acceptIn(schemaScoped):
		name := p.objectName()
		p.other(strings.ToLower(word.text), name)
		if word.is("TYPE") && p.accept("FROM") {
			p.dataType()
			p.alias(name, p.at("NOT", "NULL"))
		}
	case p.acceptIn(otherCreates):
	default:
		p.unrecognised(start)
	}
}

func (p *parser) objectName() schema.Name { return qualify(p.dottedName("a name"), p.batch.schema) }

func (p *parser) other(kind string, name schema.Name) {
	if p.err == nil {
		p.file.Others = append(p.file.Others, schema.Other{Kind: kind, Name: name})
	}
}

func (p *parser) alias(name schema.Name, notNull bool) {
	alias := Alias{Name: name, Nullability: schema.Null}
	if notNull {
		alias.Nullability = schema.NotNull
	}
	if p.err == nil {
		p.file.Aliases = append(p.file.Aliases, alias)
	}
}

func (p *parser) skipTrigger() { p.i = p.moduleEnd(schema.KindProcedure) }

func (p *parser) createIndex(start int) {
	index := schema.Constraint{Kind: schema.Index, Placement: schema.OwnStatement, Name: p.identifier("an index name")}
	p.expect("ON")
	table := p.objectName()
	if p.err != nil {
		return
	}
	index.Columns = p.keyColumns()
	p.skipStatement()
	if p.err != nil {
		p.alteration(table, start, "CREATE INDEX that cannot be read", "")
		return
	}
	index.Text = p.textFrom(start)
	p.addition(table, start, index)
}
