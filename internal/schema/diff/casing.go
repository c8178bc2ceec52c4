package diff

import (
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// noteCase mentions two spellings that differ in case alone.
func (r *Result) noteCase(what, inSource, inTarget string) {
	verdict := "The target ignores case, so they are one name and nothing is scripted for it."
	if r.Casing == schema.MatchCase {
		verdict = "The target is case-sensitive, so they are different names."
	}
	r.note("A %s differs only in case: %s. %s", what, r.versus(inSource, inTarget), verdict)
}

// noteCaseTwins mentions each add and drop that are one name but for case.
func (r *Result) noteCaseTwins() {
	dropped := map[schema.Name]schema.Name{}
	for _, change := range r.Changes {
		if change.Action == Drop {
			dropped[schema.IgnoreCase.Key(change.Name)] = change.Name
		}
	}
	for _, change := range r.Changes {
		// Objects whose schema alone differs are covered by the note on the schema.
		twin, ok := dropped[schema.IgnoreCase.Key(change.Name)]
		if ok && change.Action == Add && (twin.Name != change.Name.Name || change.Kind == schema.KindSchema || schema.IgnoreCase.BuiltIn(twin.Schema)) {
			r.noteCase(string(change.Kind), change.Name.String(), twin.String())
		}
	}
}

func (r *Result) noteColumnTwins(change *Change) {
	dropped := map[string]string{}
	for _, c := range change.Columns {
		if c.Source == nil {
			dropped[strings.ToLower(c.Target.Name)] = c.Target.Name
		}
	}
	for _, c := range change.Columns {
		if c.Target != nil {
			continue
		}
		if twin, ok := dropped[strings.ToLower(c.Source.Name)]; ok {
			r.noteCase("column of "+change.Name.String(), c.Source.Name, twin)
		}
	}
}
