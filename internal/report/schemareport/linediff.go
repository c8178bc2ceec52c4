package schemareport

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

// unifiedDiff shows what a module goes through, from the target's text to the
// source's. Lines that differ only in spacing are left unmarked.
func unifiedDiff(c *schemadiff.Comparison, change *diff.Change) string {
	source, target := trueSides(c, change)
	before, beforeKeys := moduleLines(target, change, target.Module.Body, oneHeader(target, change))
	after, afterKeys := moduleLines(source, change, source.Module.Body, oneHeader(source, change))
	offsets := make([]int, len(before)+1)
	for i, line := range before {
		offsets[i+1] = offsets[i] + len(line) + 1
	}
	var edits []udiff.Edit
	for _, d := range lineEdits(beforeKeys, afterKeys) {
		edits = append(edits, udiff.Edit{Start: offsets[d[0]], End: offsets[d[1]], New: terminated(after[d[2]:d[3]])})
	}
	from := report.Printable(c.Target.Label + ": " + cmp.Or(target.At.File, target.Name.String()))
	to := report.Printable(c.Source.Label + ": " + cmp.Or(source.At.File, source.Name.String()))
	// The edits are in order and in range, which is all that ToUnified can object to.
	text, _ := udiff.ToUnified(from, to, terminated(before), edits, udiff.DefaultContextLines)
	return hunkStart.ReplaceAllStringFunc(text, func(hunk string) string {
		parts := hunkStart.FindStringSubmatch(hunk)
		inFile := func(number string, object *schema.Object) int {
			line, _ := strconv.Atoi(number)
			return line - 1 + max(object.Module.OpeningLine, 1) + len(openingLines(object)) - 1
		}
		return fmt.Sprintf("@@ -%d%s +%d", inFile(parts[1], target), parts[2], inFile(parts[3], source))
	})
}

var hunkStart = regexp.MustCompile(`(?m)^@@ -(\d+)(,\d+)? \+(\d+)`)

// oneHeader gives both sides one spelling of the header, which is not compared as text.
func oneHeader(object *schema.Object, change *diff.Change) string {
	name := change.Name
	if object.Name == change.RenamedFrom {
		name = object.Name
	}
	return "CREATE " + strings.ToUpper(string(object.Kind)) + " " + name.String()
}

// openingLines are those of the comments above a module and of its header. The last ends with the name.
func openingLines(object *schema.Object) []string {
	lines, _ := tsql.Lines(tsql.Mask(object.Module.Opening))
	return lines
}

func terminated(lines []string) string { return strings.Join(append(slices.Clip(lines), ""), "\n") }

// moduleLines gives the lines of a module's body, the first after header, and the keys by which they compare.
func moduleLines(object *schema.Object, change *diff.Change, body, header string) (lines, keys []string) {
	// A secret that one side lacks is no sign that its line differs.
	for _, side := range []*schema.Object{change.Source, change.Target} {
		if side != nil && side.Module != nil && tsql.IsRedacted(side.Module.Body) {
			body = tsql.Redact(body)
		}
	}
	lines, keys = tsql.Lines(body)
	if masked := tsql.Mask(body); masked != body {
		shown, _ := tsql.Lines(masked)
		clear(lines)
		copy(lines, shown)
	}
	lines[0], keys[0] = header+lines[0], oneHeader(object, change)+keys[0]
	return printableCode(lines), keys
}

// printableCode keeps the tabs.
func printableCode(lines []string) []string {
	for i, line := range lines {
		if report.Printable(line) != line {
			cells := strings.Split(line, "\t")
			lines[i] = strings.Join(report.PrintableAll(cells), "\t")
		}
	}
	return lines
}

// lineEdits gives the fewest edits from a to b, each a range of a and the range of b that takes its place.
// The diff library stops looking after 50 edits, and then marks equal lines.
func lineEdits(a, b []string) (edits [][4]int) {
	ids := make(map[string]int, len(a))
	for _, line := range a {
		ids[line] = 0
	}
	// A line that one side lacks is an edit in any case. Leaving it out keeps the search short.
	var x, y, atX, atY []int
	for i, line := range b {
		if id, both := ids[line]; both {
			if id == 0 {
				ids[line] = i + 1
			}
			y, atY = append(y, ids[line]), append(atY, i)
		}
	}
	for i, line := range a {
		if ids[line] != 0 {
			x, atX = append(x, ids[line]), append(atX, i)
		}
	}
	nextA, nextB := 0, 0
	equal := func(i, j int) {
		if i > nextA || j > nextB {
			edits = append(edits, [4]int{nextA, i, nextB, j})
		}
		nextA, nextB = i+1, j+1
	}
	commonLines(x, y, 0, 0, func(i, j int) { equal(atX[i], atY[j]) })
	equal(len(a), len(b))
	return edits
}

// commonLines yields the places of a longest common subsequence in order, counted from i and j. It is Myers's algorithm in linear space.
func commonLines(x, y []int, i, j int, yield func(i, j int)) {
	for ; len(x) > 0 && len(y) > 0 && x[0] == y[0]; i, j, x, y = i+1, j+1, x[1:], y[1:] {
		yield(i, j)
	}
	n, m := len(x), len(y)
	for n > 0 && m > 0 && x[n-1] == y[m-1] {
		n, m = n-1, m-1
	}
	if n > 0 && m > 0 {
		p, q := middle(x[:n], y[:m])
		commonLines(x[:p], y[:q], i, j, yield)
		commonLines(x[p:n], y[q:m], i+p, j+q, yield)
	}
	for k := range len(x) - n {
		yield(i+n+k, j+m+k)
	}
}

// middle finds a point halfway along a shortest way from x to y, by searching from both ends.
func middle(x, y []int) (int, int) {
	n, m := len(x), len(y)
	zero := n + m + 1
	// reach has how far along x each end has got on each diagonal.
	reach := [2][]int{make([]int, 2*zero+1), make([]int, 2*zero+1)}
	for d := 0; ; d++ {
		for end, own := range reach {
			for k := -d + 2*max(0, d-m); k <= d-2*max(0, d-n); k += 2 {
				p := own[zero+k-1] + 1
				if k == -d || k != d && own[zero+k-1] < own[zero+k+1] {
					p = own[zero+k+1]
				}
				p = slide(x, y, p, k, end == 1)
				own[zero+k] = p
				other := n - m - k
				if (n+m)%2 == end || max(other, -other) > d-1+end || p+reach[1-end][zero+other] < n {
					continue
				}
				if end == 1 {
					return n - p, m - p + k
				}
				return p, p - k
			}
		}
	}
}

// slide follows diagonal k for as long as the lines are equal.
func slide(x, y []int, p, k int, backward bool) int {
	n, m := len(x), len(y)
	for p < n && p-k < m && (!backward && x[p] == y[p-k] || backward && x[n-1-p] == y[m-1-p+k]) {
		p++
	}
	return p
}
