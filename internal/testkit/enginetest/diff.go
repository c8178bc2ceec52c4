//go:build cgo

package enginetest

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Request asks how two tables differ.
func Request(source Engine, sourceTable string, target Engine, targetTable, on string) rowtest.Request {
	return rowtest.Request{
		Source:  workspace.TableSide{Database: source.DB, Name: sourceTable},
		Target:  workspace.TableSide{Database: target.DB, Name: targetTable},
		Options: rows.Options{On: on, Limit: rows.DefaultLimit},
	}
}

func (p pair) request(source, target, on string) rowtest.Request {
	return Request(p[0], source, p[1], target, on)
}

// Methods has them all, in the order in which they are tried.
var Methods = []rows.Method{rows.InPlace, rows.Checksum, rows.Stream}

// byFirstMethod leaves out the later methods, for a test in which they would repeat what other tests do.
func (p pair) byFirstMethod() pair {
	if !Thorough {
		p[0].only = p.methods()[0]
	}
	return p
}

func (p pair) methods() []rows.Method {
	if p[0].only != "" {
		return []rows.Method{p[0].only}
	}
	return slices.DeleteFunc(slices.Clone(Methods), func(m rows.Method) bool {
		return m == rows.InPlace && (p[0].DB != p[1].DB || p[0].NoInPlace) || m == rows.Checksum && (p[0].NoChecksum || p[1].NoChecksum)
	})
}

// Diff runs a comparison that must succeed.
func Diff(tb testing.TB, r rowtest.Request) *rows.Result {
	tb.Helper()
	result, err := rowtest.RunShared(tb.Context(), r)
	if err != nil {
		tb.Fatalf("by method %q: %v", r.Options.Method, err)
	}
	return result
}

// byEveryMethod passes check the result of each method that applies.
func (p pair) byEveryMethod(tb testing.TB, r rowtest.Request, check func(*rows.Result)) {
	tb.Helper()
	for _, r.Options.Method = range p.methods() {
		result := Diff(tb, r)
		if result.Method != r.Options.Method {
			tb.Errorf("asked for %s, and %s ran: %q", r.Options.Method, result.Method, result.Warnings)
		}
		check(result)
	}
}

// byEveryMethodThatCan lets a method decline, with its reason, types that the engine cannot compare or hash.
func (p pair) byEveryMethodThatCan(tb testing.TB, r rowtest.Request, check func(*rows.Result)) {
	tb.Helper()
	for _, r.Options.Method = range p.methods() {
		result, err := rowtest.RunShared(tb.Context(), r)
		switch {
		case err != nil && strings.Contains(err.Error(), "the server cannot compare"):
			continue
		case err != nil:
			tb.Fatalf("by method %q: %v", r.Options.Method, err)
		case result.Method != r.Options.Method && !strings.Contains(strings.Join(fault.Strings(result.Warnings), ""), "has no checksum"):
			tb.Errorf("asked for %s, and %s ran: %q", r.Options.Method, result.Method, result.Warnings)
		}
		// A checksum that gave way has already streamed.
		if check(result); result.Method == rows.Stream {
			return
		}
	}
}

// Expect checks "pairs/full matches/source only/target only" by every method, and returns the first result.
func Expect(tb testing.TB, r rowtest.Request, want string) (first *rows.Result) {
	tb.Helper()
	pair{{DB: r.Source.Database}, {DB: r.Target.Database}}.byEveryMethodThatCan(tb, r, func(result *rows.Result) {
		CheckCounts(tb, result, want)
		if first == nil {
			first = result
		}
	})
	return first
}

// ExpectOnce is Expect by the method that the product chooses, for a test of what all methods share.
func ExpectOnce(tb testing.TB, r rowtest.Request, want string) *rows.Result {
	tb.Helper()
	result := Diff(tb, r)
	CheckCounts(tb, result, want)
	return result
}

// CheckCounts checks "pairs/full matches/source only/target only".
func CheckCounts(tb testing.TB, r *rows.Result, want string) {
	tb.Helper()
	if got := fmt.Sprintf("%d/%d/%d/%d", r.Pairs, r.FullMatches, r.Source.OnlyRows, r.Target.OnlyRows); got != want {
		tb.Errorf("by %s the counts are %s, want %s\n%s", r.Method, got, want, AsText(r))
	}
}

// AsText is all that a result holds.
func AsText(r *rows.Result) string {
	rest := *r
	rest.Groups = nil
	text, err := json.Marshal(rest) //nolint:staticcheck // Only the groups have no JSON form.
	if err != nil {
		panic(err)
	}
	return string(text) + fmt.Sprint(r.Groups)
}

// CheckError wants an error in a state, with the phrases, and with nothing of the URL's host or login.
func CheckError(tb testing.TB, err error, db string, state fault.State, phrases ...string) {
	tb.Helper()
	if err == nil {
		tb.Fatalf("no error, want %s", state)
	}
	shown := fault.From(err)
	if shown.State != state {
		tb.Errorf("the error is %v, want %s", shown, state)
	}
	for _, phrase := range phrases {
		if !strings.Contains(shown.Message.String(), phrase) {
			tb.Errorf("%q is missing from: %v", phrase, shown)
		}
	}
	checkNoSecret(tb, shown.Message.String(), db)
}

func checkNoSecret(tb testing.TB, shown, db string) {
	tb.Helper()
	parsed, err := url.Parse(db)
	if err != nil || parsed.Host == "" {
		return
	}
	password, _ := parsed.User.Password()
	secrets := []string{parsed.Hostname(), parsed.Port(), password}
	// A short name, such as root or trino, can be a word of the message.
	if user := parsed.User.Username(); len(user) > len("sqlparity") {
		secrets = append(secrets, user)
	}
	for _, secret := range secrets {
		if secret != "" && strings.Contains(shown, secret) {
			tb.Errorf("%q is shown in: %s", secret, shown)
		}
	}
}
