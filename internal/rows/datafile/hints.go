package datafile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// nullMarkers are what common programs write for a missing value.
var nullMarkers = []string{"", "null", `\n`, "na", "n/a", "#n/a", "none", "nan", "nat", "<na>", "(null)", "-"}

// Hints returns a warning for each column whose sampled differences may come
// from how a file was saved. It changes no result: the user decides, with the option named.
func Hints(result *rows.Result, files [2]File, asText bool) (warnings []fault.Message) {
	saved := [2]bool{files[0].IsSpooled(), files[1].IsSpooled()}
	if !saved[0] && !saved[1] {
		return nil
	}
	cause := func(source, target rows.Row, pair rows.Pair) fault.Message {
		return likelyCause([2]rows.Value{source[pair.Source], target[pair.Target]}, saved, asText)
	}
	tell := func(pair rows.Pair, cause fault.Message) {
		warning := fault.Text("in column %q, some values differ only in %s", result.Source.Columns[pair.Source].Name, cause)
		if cause.Format != "" && !slices.Contains(fault.Strings(warnings), warning.String()) {
			warnings = append(warnings, warning)
		}
	}
	for _, row := range result.Changed {
		for _, pair := range row.Differing {
			tell(pair, cause(row.Source, row.Target, pair))
		}
	}
	first := func(side rows.Side) []rows.Row { return side.Sample[:min(len(side.Sample), rows.DefaultLimit)] }
	for _, source := range first(result.Source) {
		for _, target := range first(result.Target) {
			unlike := slices.DeleteFunc(slices.Clone(result.Compared), func(c rows.ComparedColumn) bool { return !c.Pairing || source[c.Source] == target[c.Target] })
			if !slices.ContainsFunc(unlike, func(c rows.ComparedColumn) bool { return cause(source, target, c.Pair).Format == "" }) {
				for _, c := range unlike {
					tell(c.Pair, cause(source, target, c.Pair))
				}
			}
		}
	}
	return warnings
}

var commonEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t")

var unitOrSign = regexp.MustCompile(`\pZ?[\p{Sc}%]\pZ?|\pZ\pL{1,3}$`)

// likelyCause finishes the sentence "they differ only in", or is empty if they differ in more.
func likelyCause(values [2]rows.Value, saved [2]bool, asText bool) fault.Message {
	for i, own := range values {
		other := values[1-i]
		if saved[i] && own.Null && !saved[1-i] && other == (rows.Value{}) {
			return fault.Text("an empty field against empty text; if the file writes NULL in another way, give %s mysql", option.Escapes)
		}
		if !saved[i] || own.Null {
			continue
		}
		if other.Null {
			return nullCause(own.Text)
		}
		if at := slices.IndexFunc(exact.AllNormalizers, func(n exact.Normalizer) bool {
			plain := n.Apply(own.Text)
			return plain != own.Text && (plain == other.Text || saved[1-i] && plain == n.Apply(other.Text))
		}); at >= 0 {
			return fault.Text("%s; to pass over that, give %s %s", exact.AllNormalizers[at].Cause, option.Normalize, exact.AllNormalizers[at].Name)
		}
		if strings.Contains(own.Text, `\`) && commonEscapes.Replace(own.Text) == other.Text {
			return fault.Text("backslashes; if those are escapes, give %s spark or mysql for the side that has them", option.Escapes)
		}
		if !asText && strings.ContainsAny(own.Text, ".,") && sameNumber(own.Text, other.Text) {
			return fault.Text("how a number is written; to read them as numbers, give %s point or comma, and any words among them to %s", option.DecimalMark, option.Null)
		}
		if bare := unitOrSign.ReplaceAllString(own.Text, ""); bare != own.Text && sameNumber(bare, other.Text) {
			return fault.Text("a unit or currency sign, which makes a number text; save the column as plain numbers")
		}
	}
	return fault.Message{}
}

func nullCause(text string) fault.Message {
	if !slices.Contains(nullMarkers, strings.ToLower(text)) {
		return fault.Message{}
	}
	return fault.Text("having %q for NULL; if that means no value, give %s '%s'", text, option.Null, cmp.Or(text, emptyWord))
}

// sameNumber reports whether some reading makes two texts one number.
func sameNumber(a, b string) bool {
	number := func(n *notation, text string) (exact.Number, bool) {
		plain, _ := n.plain(text)
		return exact.ParseNumber(plain)
	}
	for _, marks := range [][2]*notation{{decimalPoint, decimalPoint}, {decimalComma, decimalPoint}, {decimalComma, decimalComma}} {
		x, xOK := number(marks[0], a)
		if y, yOK := number(marks[1], b); xOK && yOK && x == y {
			return true
		}
	}
	return false
}
