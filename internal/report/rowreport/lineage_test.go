package rowreport

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/tablediff"
)

func TestACommentFitsAndItsNamesStayText(t *testing.T) {
	for _, models := range []int{1, 250, 2000} {
		result := &tablediff.DataResult{Source: "prod", Target: "dev", Project: &project.Changes{Total: models}}
		for i := range models {
			result.Tables = append(result.Tables, tablediff.TableOutcome{
				Source: "a", Target: "b", Model: &project.Model{Name: fmt.Sprint("<b>|", i), Change: []string{"code"}},
				Result: &rows.Result{Source: rows.Side{Columns: []rows.Column{{Name: "*gone*"}}, OnlyColumns: []int{0}}},
			})
		}
		comment := DataMarkdown(result, nil)
		cut := strings.Contains(comment, "does not fit in a comment")
		if len(comment) > 65_536 || cut != (models > 1) || strings.Contains(comment, "<b>") || strings.Count(comment, "<details>") != strings.Count(comment, "</details>") {
			t.Errorf("%d models give %d bytes, cut: %t\n%.900s", models, len(comment), cut, comment)
		}
	}
}
