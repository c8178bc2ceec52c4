package sqlmesh

import (
	"github.com/sqlparity/sqlparity/internal/project/lineage"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// Model is what a selector chooses among.
type Model struct {
	// Name is the full name, as the state or sqlparity.yaml writes it.
	Name          string
	Parents, Tags []string
}

// Short returns the name without its catalog.
func (m Model) Short() string {
	parts, valid := rows.ParseTableName(m.Name)
	if !valid {
		return m.Name
	}
	return rows.JoinNames(parts[max(len(parts)-2, 0):], ".")
}

// Full returns the name with only the quotes that it needs.
func (m Model) Full() string {
	if parts, valid := rows.ParseTableName(m.Name); valid {
		return rows.JoinNames(parts, ".")
	}
	return m.Name
}

// Node is the model as selectors see it. Its name may go without the catalog.
func (m Model) Node() lineage.Node {
	return lineage.Node{ID: m.Name, Parents: m.Parents, Labels: map[string][]string{
		lineage.ByName: {lineage.Unquoted(m.Name), lineage.Unquoted(m.Short())}, "tag": m.Tags,
	}}
}
