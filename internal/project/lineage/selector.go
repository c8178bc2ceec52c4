package lineage

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// ByName is the method of a selector that has none.
const ByName = ""

var (
	// Quotes keep a name whole.
	alternatives = regexp.MustCompile(`(?:"[^"]*"|\s*[,&]\s*|[^\s|])+`)
	conditions   = regexp.MustCompile(`(?:"[^"]*"|[^,&])+`)
	condition    = regexp.MustCompile(`(?s)^(\d*\+)?(?:([\w.]+):)?((?:"[^"]*"|[^"^(@+:])+)(\+\d*)?$`)
)

// Select returns the nodes that a selector matches. It is a name or METHOD:VALUE, in which * stands for anything.
// A + before it adds what is upstream, and after it downstream, with a number for how far. Selectors
// joined by a comma or & must all match, and of those joined by a space or | any one.
// The message is set for a selector that is malformed, and quotes none of it.
func (g Graph) Select(selector string) (chosen Set, problem string) {
	chosen = Set{}
	for _, alternative := range Alternatives(selector) {
		var all Set
		for _, text := range Conditions(alternative) {
			matched, known := g.match(text)
			if !known {
				return nil, "is not a name or one of " + strings.Join(g.methods(), ", ") + ", with * for any text and + before or after"
			}
			if all != nil {
				maps.DeleteFunc(matched, func(id string, _ bool) bool { return !all[id] })
			}
			all = matched
		}
		maps.Copy(chosen, all)
	}
	return chosen, ""
}

// Alternatives splits a selector into those of which any one may match.
func Alternatives(selector string) []string { return alternatives.FindAllString(selector, -1) }

// Conditions splits an alternative into those that must all match.
func Conditions(alternative string) (all []string) {
	for _, text := range conditions.FindAllString(alternative, -1) {
		all = append(all, strings.TrimSpace(text))
	}
	return all
}

func (g Graph) methods() []string {
	methods := Set{"tag:": true}
	for _, node := range g.nodes {
		for method := range node.Labels {
			methods[method+":"] = true
		}
	}
	delete(methods, ByName+":")
	return slices.Sorted(maps.Keys(methods))
}

func (g Graph) match(text string) (_ Set, known bool) {
	parts := condition.FindStringSubmatch(text)
	if parts == nil || parts[2] != ByName && !slices.Contains(g.methods(), parts[2]+":") {
		return nil, false
	}
	glob := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(Unquoted(parts[3]), "/")), `\*`, ".*")
	pattern, err := regexp.Compile("(?is)^" + glob + "$")
	if err != nil {
		return nil, false
	}
	matched := Set{}
	for _, node := range g.nodes {
		if slices.ContainsFunc(node.Labels[parts[2]], pattern.MatchString) {
			matched[node.ID] = true
		}
	}
	all := reach(matched, g.parents, steps(parts[1]))
	maps.Copy(all, reach(matched, g.children, steps(parts[4])))
	return all, true
}

// steps reads nothing, a + or a + with a number.
func steps(operator string) int {
	n, err := strconv.Atoi(strings.Trim(operator, "+"))
	if err != nil && operator != "" {
		return -1
	}
	return n
}

// Unquoted is a name as selectors match it.
func Unquoted(name string) string {
	if parts, valid := rows.ParseTableName(name); valid {
		return strings.Join(parts, ".")
	}
	return name
}
