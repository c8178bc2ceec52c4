package rows

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize/english"
)

// Repair tells what a repair script does, with its held steps.
type Repair struct {
	Path     string `json:"path"`
	Inserts  int64  `json:"insert_count"`
	Updates  int64  `json:"update_count"`
	Deletes  int64  `json:"delete_count"`
	Held     int    `json:"held_step_count" doc:"The steps that are commented out"`
	LeftOut  int    `json:"left_out_count" doc:"The tables that may differ, and that the script does not repair"`
	Complete bool   `json:"complete" doc:"False if rows may still differ after all its steps have run"`
}

// Effect is a predicate, such as "adds 2 rows and removes 1 row".
func (r Repair) Effect() string {
	var does []string
	for i, count := range []int64{r.Inserts, r.Updates, r.Deletes} {
		if count > 0 {
			does = append(does, []string{"adds ", "overwrites ", "removes "}[i]+english.Plural(int(count), "row", ""))
		}
	}
	return cmp.Or(english.WordSeries(does, "and"), "changes nothing")
}

// Sentence ends a report.
func (r Repair) Sentence() string {
	sentence := "Wrote " + r.Path + ", which " + r.Effect() + "."
	if r.Held > 0 {
		sentence += " Held for review: " + english.Plural(r.Held, "step", "") + "."
	}
	if r.LeftOut > 0 {
		sentence += " Not repaired: " + english.Plural(r.LeftOut, "table", "") + "."
	} else if !r.Complete {
		sentence += " It is partial, since not everything was compared."
	}
	return sentence
}

// Shared lists the columns that both sides have, compared or not.
func (p *Prepared) Shared() []Pair {
	return slices.DeleteFunc(slices.Clone(p.scope.slots), func(slot Pair) bool { return !slot.shared() })
}

// Texts has empty text for NULL.
func (r Row) Texts() []string {
	texts := make([]string, len(r))
	for i, value := range r {
		texts[i] = value.Text
	}
	return texts
}
