package config

import (
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Draft is an entry under models, with comments for the person who reviews it.
type Draft struct {
	Model
	Note string
	// Suggested holds mappings of columns that are written as comments.
	Suggested [][2]string
}

// WithDrafts is the text of a file that has the drafts, and this file's other models.
// It never has connections, which may hold secrets.
func (f *File) WithDrafts(drafts map[string]Draft) string {
	all := map[string]Draft{}
	for name, model := range f.Models {
		all[name] = Draft{Model: model}
	}
	maps.Copy(all, drafts)
	var text strings.Builder
	text.WriteString("# Review it. Then save it as sqlparity.yaml, or give it with --config.\n")
	if len(f.Connections)+len(f.Environments) > 0 || f.HasSchema() {
		text.WriteString("# Connections, environments and schema were not copied. To keep them, move these models into the old file.\n")
	}
	text.WriteString(marshal(map[string]int{"version": Version}))
	if f.Encoding != "" {
		text.WriteString(marshal(map[string]string{"encoding": f.Encoding}))
	}
	text.WriteString("\nmodels:")
	for _, name := range slices.Sorted(maps.Keys(all)) {
		text.WriteString("\n" + all[name].text(name))
	}
	return stamp(text.String()) + "\n" + text.String()
}

func (d Draft) text(name string) (text string) {
	if d.Note != "" {
		text = "  # " + d.Note + "\n"
	}
	text += strings.TrimPrefix(marshal(map[string]map[string]Model{"models": {name: d.Model}}), "models:\n")
	if d.Suggested == nil {
		return text
	}
	// An entry that is written as {} could not go on.
	if empty, cut := strings.CutSuffix(text, ": {}\n"); cut {
		text = empty + ":\n"
	}
	text += "    # These may be renames, since their values agree in a sample. Uncomment to compare them.\n"
	if len(d.MapColumns) == 0 {
		text += "    # map_columns:\n"
	}
	for _, names := range d.Suggested {
		text += "    #   " + inComment(names[0]) + ": " + inComment(names[1]) + "\n"
	}
	return text
}

var oneWord = regexp.MustCompile(`^\w+$`)

// inComment keeps a name on one line.
func inComment(name string) string {
	if oneWord.MatchString(name) && !strings.EqualFold(name, "null") {
		return name
	}
	return strconv.Quote(name)
}

func marshal(value any) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	// Maps of plain values always encode.
	_ = encoder.Encode(value)
	_ = encoder.Close()
	return text.String()
}

func stamp(body string) string {
	return fmt.Sprintf("# Written by sqlparity data-diff (%08x).", crc32.ChecksumIEEE([]byte(body)))
}

// IsDraft reports whether a file is as WithDrafts wrote it. Once a person has edited it, it is theirs.
func IsDraft(path string) bool {
	data, _ := readBounded(path)
	first, body, _ := strings.Cut(string(data), "\n")
	return first == stamp(body)
}
