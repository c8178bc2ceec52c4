package sqlparity

import (
	"context"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sqlparity/sqlparity/internal/report/schemareport"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

type (
	// SchemaRequest asks what a target's schema needs to match a source's.
	SchemaRequest = schemadiff.Request
	// SnapshotRequest asks for a schema to be recorded in a folder.
	SnapshotRequest = schemadiff.SnapshotRequest
	// SchemaSide is a folder, a snapshot, git:REF:PATH, a server's address or a connection's name.
	SchemaSide = workspace.SchemaSide
	// SchemaBody is the JSON form of a [SchemaResult].
	SchemaBody = schemareport.SchemaJSON
)

// SchemaDiff reads both sides and plans the changes. It writes nothing.
func (w *Workspace) SchemaDiff(ctx context.Context, request SchemaRequest) (*SchemaResult, error) {
	return inSession(w, func(s *workspace.Session) (*SchemaResult, error) {
		if items, err := schemadiff.RunItems(ctx, s.Workspace, request); items != nil || err != nil {
			return &SchemaResult{items: items}, err
		}
		comparison, err := schemadiff.Run(ctx, s.Workspace, request)
		return &SchemaResult{comparison: comparison}, err
	})
}

// SchemaResult is how two schemas differ, and the script that would make them match.
type SchemaResult struct {
	// Two Fabric workspaces have items, and no comparison.
	comparison *schemadiff.Comparison
	items      *schemadiff.Items
	saved      schemadiff.Saved
}

// any reports whether the comparison passes a test, or that of any item.
func (r *SchemaResult) any(test func(*schemadiff.Comparison) bool) bool {
	if r.items != nil {
		return slices.ContainsFunc(r.items.Compared(), test)
	}
	return test(r.comparison)
}

// Items gives, for two Fabric workspaces, the name and the result of each item that was compared, in the order in which to deploy them.
func (r *SchemaResult) Items() iter.Seq2[string, *SchemaResult] {
	return func(yield func(string, *SchemaResult) bool) {
		for i := 0; r.items != nil && i < len(r.items.List); i++ {
			if item := r.items.List[i]; item.Err == nil && !yield(item.Name, &SchemaResult{comparison: item.Comparison, saved: item.Saved}) {
				return
			}
		}
	}
}

// Differs reports whether anything was found to differ.
func (r *SchemaResult) Differs() bool {
	if r.items != nil {
		return r.items.Differs()
	}
	return r.comparison.Differences() > 0
}

// Complete reports whether everything in scope was read and compared.
func (r *SchemaResult) Complete() bool {
	if r.items != nil {
		return r.items.Complete()
	}
	return r.comparison.Complete()
}

// Destructive reports whether a change can lose data, approved or not.
func (r *SchemaResult) Destructive() bool {
	return r.any(func(c *schemadiff.Comparison) bool { return c.Script.Stats.Destructive > 0 })
}

// FailsGate reports whether a change that is not approved has a hazard that the request's FailOn or FailOnDestructive names.
func (r *SchemaResult) FailsGate() bool {
	return r.any(func(c *schemadiff.Comparison) bool { return len(c.Failures) > 0 })
}

// Breaks reports whether a view, procedure, function or trigger would surely break.
func (r *SchemaResult) Breaks() bool {
	return r.any(func(c *schemadiff.Comparison) bool { return c.Impact.Modules(true) > 0 })
}

// Conflicts reports whether the source and the target changed the same thing since the request's Base.
func (r *SchemaResult) Conflicts() bool {
	return r.any(func(c *schemadiff.Comparison) bool { return len(c.Conflicts()) > 0 })
}

// Body has the changes and the steps. For two workspaces it has the summed counts, and [SchemaResult.Items] has the rest.
func (r *SchemaResult) Body() SchemaBody {
	if r.items != nil {
		return schemareport.NewItemsJSON(r.items, r.saved).Summed()
	}
	return schemareport.NewSchemaJSON(r.comparison, r.saved)
}

// View is the result as the served page draws it. Its fields may change.
func (r *SchemaResult) View() schemareport.ServedView {
	if r.items != nil {
		return schemareport.NewServedItemsView(r.items)
	}
	return schemareport.NewServedView(r.comparison)
}

// Write renders the result as Text, JSON, Markdown, HTML or GitHub, or its script as SQL.
func (r *SchemaResult) Write(w io.Writer, with RenderOptions) error {
	if r.items != nil {
		return itemsFormats.write(w, r, r.items.Namer, with)
	}
	return schemaFormats.write(w, r, r.comparison.Namer, with)
}

// Save writes the reports and the scripts into dir, or into a folder named after the sides if dir is empty.
// With the GitHub format it adds summary.md, since a comment or a job summary has no use for annotations.
func (r *SchemaResult) Save(dir string, with RenderOptions) (err error) {
	if r.items != nil {
		return r.saveItems(dir, with)
	}
	var rendered schemadiff.Renderings
	var beside sync.WaitGroup
	beside.Go(func() { rendered.Page = schemareport.HTML(r.comparison) })
	rendered.Report = schemareport.Markdown(r.comparison)
	if beside.Wait(); with.Format == GitHub {
		rendered.Summary = schemareport.GitHubSummary(r.comparison)
	}
	r.saved, err = r.comparison.Save(dir, rendered)
	return err
}

// Page is the path of the HTML report that Save wrote.
func (r *SchemaResult) Page() string { return filepath.Join(r.saved.Dir, schemadiff.PageFile) }

func (r *SchemaResult) saveItems(dir string, with RenderOptions) (err error) {
	var rendered schemadiff.Renderings
	var beside sync.WaitGroup
	beside.Go(func() { rendered.Page = schemareport.ItemsHTML(r.items) })
	rendered.Report = schemareport.ItemsMarkdown(r.items)
	if beside.Wait(); with.Format == GitHub {
		rendered.Summary = schemareport.ItemsGitHubSummary(r.items)
	}
	r.saved, err = r.items.Save(dir, rendered)
	return err
}

// Snapshot records a schema. It touches the folder only once the whole side is read.
func (w *Workspace) Snapshot(ctx context.Context, request SnapshotRequest) (*SnapshotResult, error) {
	return inSession(w, func(s *workspace.Session) (*SnapshotResult, error) {
		taken, err := schemadiff.TakeSnapshot(ctx, s.Workspace, request)
		return &SnapshotResult{taken}, err
	})
}

// SnapshotResult is a snapshot that was taken.
type SnapshotResult struct{ snapshot *schemadiff.Snapshot }

// Complete reports whether every object was recorded.
func (r *SnapshotResult) Complete() bool { return r.snapshot.Complete() }

// Write renders a summary as Text or JSON.
func (r *SnapshotResult) Write(w io.Writer, with RenderOptions) error {
	return snapshotFormats.write(w, r, r.snapshot.Namer, with)
}
