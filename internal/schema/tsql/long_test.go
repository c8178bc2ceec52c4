package tsql_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// A long text is read a part at a time, wherever those happen to end.
func TestALongTextUsesWhatItsStatementsDo(t *testing.T) {
	forms := []string{
		"INSERT INTO t# SELECT a# FROM u#, v#", "INSERT t# (a) SELECT 1 WHERE EXISTS (SELECT * FROM u#)", "UPDATE s.t# SET a = b.update FROM s.select, w#",
		"SELECT 1 FROM t# WITH (NOLOCK), u# JOIN (SELECT a FROM v#) AS d ON 1 = 1, w#", "EXEC @r = Db.s.p#", "; WITH c# (n) AS (SELECT 1) DELETE c#",
	}
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		var body strings.Builder
		var references []tsql.Reference
		identifiers := map[string]bool{}
		for i := range 600 {
			statement := strings.ReplaceAll(forms[r.IntN(len(forms))], "#", fmt.Sprint(i)) + "\n"
			body.WriteString(statement)
			own := tsql.FindUses(statement, schema.IgnoreCase)
			references = append(references, slices.DeleteFunc(own.References, func(r tsql.Reference) bool { return slices.Contains(references, r) })...)
			maps.Copy(identifiers, own.Identifiers)
		}
		if got := tsql.FindUses(body.String(), schema.IgnoreCase); !slices.Equal(got.References, references) || !maps.Equal(got.Identifiers, identifiers) || got.Star {
			t.Errorf("seed %d: %d references of %d, %d names of %d, star %t", seed, len(got.References), len(references), len(got.Identifiers), len(identifiers), got.Star)
		}
		file := tsql.Parse("", "CREATE PROC p AS "+body.String()+"GO\nCREATE PROC q AS "+body.String()+body.String()+")")
		if p, q := file.Definitions[0].Object, file.Definitions[1].Object; p.Module.Body != " AS "+strings.TrimSpace(body.String()) || q.Problem.At.Line != 1802 {
			t.Errorf("seed %d: read %d bytes of %d, and then %v", seed, len(p.Module.Body), body.Len(), q.Problem)
		}
	}
}

func TestHowCloseTwoTextsAre(t *testing.T) {
	for pair, want := range map[[2]string]tsql.Likeness{
		{"SELECT a", "SELECT\ta ;;"}:           tsql.Same,
		{"a /* x  y */ ;", "a; /* x y */"}:     tsql.Same,
		{"", ";"}:                              tsql.Same,
		{"'a\r\nb'", "'a\nb';"}:                tsql.SameButLineEndings,
		{"a /* x */ ; b", "a ; /* x */ b"}:     tsql.Formatting,
		{"SELECT a", "select a -- x"}:          tsql.Formatting,
		{"SELECT a -- x", "SELECT A"}:          tsql.LetterCase,
		{"SELECT a", "SELECT a; b"}:            tsql.Different,
		{"SELECT a; b", "SELECT a b"}:          tsql.Different,
		{"SELECT 'a' -- x", "SELECT 'A' -- x"}: tsql.Different,
	} {
		if got, back := tsql.CompareText(pair[0], pair[1]), tsql.CompareText(pair[1], pair[0]); got != want || back != want {
			t.Errorf("%q: got %d and %d, want %d", pair, got, back, want)
		}
	}
}
