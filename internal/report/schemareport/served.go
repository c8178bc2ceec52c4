package schemareport

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

// ServedView is a comparison as the served page draws it. It holds the scripts, so that a download is of what is shown.
type ServedView struct {
	View    schemaView   `json:"view"`
	Scripts []ScriptView `json:"scripts"`
}

// ScriptView is a file that diff would write.
type ScriptView struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// NewServedView describes c.
func NewServedView(c *schemadiff.Comparison) ServedView {
	return ServedView{newSchemaView(c), scriptViews(c)}
}

func scriptViews(c *schemadiff.Comparison) []ScriptView {
	scripts := []ScriptView{{schemadiff.ScriptFile, c.Script.Text}, {schemadiff.RollbackFile, c.Rollback.Text}, {schemadiff.ChecksFile, c.Checks.Script(c.Result)}}
	return slices.DeleteFunc(scripts, func(script ScriptView) bool { return script.Text == "" || len(c.Changes) == 0 })
}

// NewServedItemsView describes two workspaces.
func NewServedItemsView(all *schemadiff.Items) ServedView {
	served := ServedView{newItemsView(all), []ScriptView{}}
	for _, item := range all.List {
		if item.Err != nil {
			continue
		}
		for _, script := range scriptViews(item.Comparison) {
			served.Scripts = append(served.Scripts, ScriptView{item.Name + "." + script.Name, script.Text})
		}
	}
	return served
}
