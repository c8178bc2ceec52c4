package project

import (
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Changes are the models of a project to compare, upstream first.
type Changes struct {
	// Tool is "dbt" or "SQLMesh", and Labels are the two environments' names.
	Tool   string
	Labels [2]string
	Models []*Model
	// Total counts all the project's models.
	Total int
	// Selected is set if selectors chose the models.
	Selected       bool
	Exposures      []Exposure
	Warnings, Gaps []fault.Message
}

// Model is one model in two environments.
type Model struct {
	Name string
	// Change says why it is compared: "new", "removed", "upstream", "selected", or what changed in it.
	Change []string
	// Parents are the nearest models upstream that are compared too.
	Parents, Tags []string
	// Sides has nil for an environment that does not have the model.
	Sides [2]*workspace.Side
	// Keys are those that the project declares, best first.
	Keys [][]string
	// Problem is why it cannot be compared, and Gaps why a match would prove nothing.
	Problem error
	Gaps    []fault.Message
}

// The words of Model.Change that both tools share.
const (
	New      = "new"
	Removed  = "removed"
	Upstream = "upstream"
	Selected = "selected"
)

// Exposure is a dashboard or another use of models.
type Exposure struct {
	Name, Type, Owner string
	// Models are the nearest ones upstream that are compared.
	Models []string
}
