package rowreport

import (
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Pairing is how columns and rows were paired, and which rows.
type Pairing struct {
	KeyOrigin        string      `json:"key_origin" enum:"given,primary_key,found,none" doc:"Where the key came from"`
	PairedColumns    [][2]string `json:"paired_columns" doc:"The source's and the target's name of each column that is spelled in two styles"`
	MappedColumns    [][2]string `json:"mapped_columns" doc:"The same for each column that was mapped to another name"`
	Where            [2]string   `json:"where" doc:"The source's and the target's filter, each empty if there is none"`
	SuggestedRenames [][2]string `json:"suggested_renames" doc:"Columns, each on one side only, whose values agree in a sample. They were not compared"`
}

func newPairing(r *rows.Result) Pairing {
	origin := "given"
	switch {
	case r.Key == nil:
		origin = "none"
	case r.KeyIsPrimary:
		origin = "primary_key"
	case r.KeyIsFound:
		origin = "found"
	}
	return Pairing{origin, pairNames(r, r.Restyled), pairNames(r, r.Mapped), [2]string{r.Source.Where, r.Target.Where}, pairNames(r, r.SuggestedRenames)}
}

// pairingSentences say how rows and columns were paired.
func (t tableSummary) pairingSentences() []string {
	sentences := []string{t.keySentence()}
	if len(t.Restyled) > 0 {
		sentences = append(sentences, "Columns paired across naming styles: "+listPairs(pairNames(t.Result, t.Restyled))+".")
	}
	return append(sentences, t.mappedSentence()...)
}

func (t tableSummary) mappedSentence() []string {
	if len(t.Mapped) == 0 {
		return nil
	}
	return []string{"Columns mapped: " + listPairs(pairNames(t.Result, t.Mapped)) + "."}
}

func (t tableSummary) keySentence() string {
	switch {
	case t.KeyIsPrimary:
		return "Rows are paired by the primary key, " + t.keyList() + "."
	case t.KeyIsFound:
		return "Rows are paired by " + t.keyList() + ", which was found to be unique on both sides."
	case t.Key != nil:
		return "Rows are paired by " + t.keyList() + "."
	case t.Compared == nil:
		return "No column can be compared, so no rows are paired."
	case t.NoKey:
		return "As asked, whole rows are compared as multisets."
	}
	return "There is no key, so whole rows are compared as multisets."
}

func (t tableSummary) keyList() string {
	var names []string
	for _, pair := range keyNames(t.Result) {
		if rows.Unstyled(pair[0]) != rows.Unstyled(pair[1]) {
			pair[0] += " = " + pair[1]
		}
		names = append(names, pair[0])
	}
	return strings.Join(names, ", ")
}

func listPairs(pairs [][2]string) string {
	var items []string
	for _, pair := range pairs {
		items = append(items, rows.QuoteName(pair[0])+" = "+rows.QuoteName(pair[1]))
	}
	return listSome(items, ", ")
}

// listSome keeps a sentence short. The JSON has every item.
func listSome(items []string, separator string) string {
	const most = 6
	if len(items) > most+1 {
		items = append(items[:most:most], "and "+humanize.Comma(int64(len(items)-most))+" more")
	}
	return strings.Join(items, separator)
}

func (d dataSummary) pairedTables() [][2]string {
	pairs := [][2]string{}
	for _, table := range d.Tables {
		if table.Renamed {
			pairs = append(pairs, [2]string{table.Source, table.Target})
		}
	}
	return pairs
}

// pairingSentences tell of the names that were paired, and of the keys that were found.
func (d dataSummary) pairingSentences() (sentences []string) {
	var keys []string
	var columns [][2]string
	seen := map[[2]string]bool{}
	for _, table := range d.Tables {
		if table.Result == nil {
			continue
		}
		if table.Result.KeyIsFound {
			keys = append(keys, table.Name()+" ("+tableSummary{table.Result}.keyList()+")")
		}
		for _, pair := range pairNames(table.Result, table.Result.Restyled) {
			if !seen[pair] {
				columns, seen[pair] = append(columns, pair), true
			}
		}
	}
	if columns != nil {
		sentences = append(sentences, "Columns paired across naming styles: "+listPairs(columns)+".")
	}
	if keys != nil {
		sentences = append(sentences, "Keys found in the rows: "+listSome(keys, ", ")+".")
	}
	return sentences
}
