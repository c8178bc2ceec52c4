package server

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

// Forms is the answer of /api/parameters. The page builds a form from each list.
type Forms struct {
	Table  []Field `json:"table"`
	Data   []Field `json:"data"`
	Schema []Field `json:"schema"`
}

// Field is a parameter as the page shows it.
type Field struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Help  string `json:"help"`
	Type  string `json:"type" enum:"text,list,flag"`
	// Side is set for the one-sided form of a parameter.
	Side    string   `json:"side"`
	Group   string   `json:"group"`
	Example string   `json:"example"`
	Choices []choice `json:"choices"`
	Default []string `json:"default" doc:"What sqlparity.yaml gives if the field is left empty"`
}

type choice struct {
	Value string `json:"value"`
	Hint  string `json:"hint"`
}

// choices takes each value with its hint after a colon.
func choices(texts ...string) []choice {
	return report.Map(texts, func(text string) choice {
		value, hint, _ := strings.Cut(text, ": ")
		return choice{value, hint}
	})
}

const (
	scopeGroup  = "What is compared"
	valuesGroup = "What counts as a difference"
	runGroup    = "How it runs"
	scriptGroup = "The script"
	filesGroup  = "How files are read"
)

// looks has what a parameter's tags do not say. One that is missing here gets a field all the same, under its own name.
var looks = map[string]Field{
	"model_or_snapshot": {Label: "Model"},
	"on":                {Label: "Key"},
	"no_key":            {Label: "Whole rows, with no key"},
	"where":             {Label: "Filter", Example: "id > 100"},
	"columns":           {Label: "Only these columns"},
	"ignore_column":     {Label: "Ignore columns"},
	"map_column":        {Label: "Renamed columns", Example: "in_source=in_target"},
	"schema":            {Label: "Only these schemas"},
	"exclude_schema":    {Label: "Leave out schemas"},
	"table":             {Label: "Only these tables", Example: "sales.order*"},
	"exclude_table":     {Label: "Leave out tables", Example: "stage_*"},
	"map_schema":        {Label: "Renamed schemas", Example: "in_source=in_target"},
	"views":             {Label: "Views too"},

	"tolerance": {Group: valuesGroup, Example: "0.01 or price=0.5%"},
	"rule": {Group: valuesGroup, Label: "Rules", Example: "name=trim", Choices: choices(
		"trim", "ignore-case", "empty-is-null", "round:2", "truncate:1ms", "within:2s", "zone:Europe/Berlin", "map:Y=true,N=false")},
	"by":       {Label: "Group by", Example: "placed:month"},
	"as_of":    {Group: filesGroup, Label: "Delta version or time", Example: "12 or 2025-06-01"},
	"decimals": {Group: valuesGroup, Label: "Round to decimals"},
	"as_text":  {Group: valuesGroup, Label: "Read CSV as text"},
	"max_diff": {Group: valuesGroup, Label: "Rows that may differ", Example: "10 or 0.1%"},
	"method":   {Group: runGroup, Choices: choices("auto", "in_place: on one server", "checksum: fetch what differs", "stream: fetch every row")},
	"limit":    {Group: runGroup, Label: "Rows per sample", Example: "20"},

	"separator": {Group: filesGroup, Choices: choices(",", ";", "|", "tab")},
	"encoding": {Group: filesGroup, Choices: choices(
		"utf-8", "windows-1252: Excel and SSMS", "windows-1250: Central European", "windows-1251: Cyrillic", "shift_jis: Japanese", "utf-16le")},
	"sheet":        {Group: filesGroup},
	"header_row":   {Group: filesGroup},
	"no_header":    {Group: filesGroup},
	"escapes":      {Group: filesGroup, Choices: choices("none", "spark", "mysql", "mysql-batch")},
	"skip_rows":    {Group: filesGroup, Choices: choices("-1: the last row", "2: the second row", "empty: the empty rows", "none")},
	"date_format":  {Group: filesGroup, Choices: choices("dmy: day first", "mdy: month first", "ymd: year first", "serial: day numbers")},
	"decimal_mark": {Group: filesGroup, Choices: choices("point: 1,234.5", "comma: 1.234,5")},
	"null":         {Group: filesGroup, Label: "Words for NULL", Choices: choices("NULL", "NA", "empty: empty text")},
	"normalize":    {Group: filesGroup, Choices: choices("spaces", "newlines", "unicode", "punctuation")},

	"base":          {Label: "Last deployed"},
	"include":       {Label: "Only these objects", Example: "sales.Order*"},
	"exclude":       {Label: "Leave out objects"},
	"full":          {Label: "Keys, indexes and more"},
	"allow_empty":   {Label: "A side may be empty"},
	"rename":        {Label: "Renames", Example: "dbo.Old=dbo.New"},
	"map_database":  {Label: "Renamed databases", Example: "Lake_Dev=Lake_Prod"},
	"target_kind":   {Group: scriptGroup, Choices: choices(schemadiff.TargetKinds()...)},
	"allow":         {Group: scriptGroup, Label: "Run held steps of", Example: "sales.Old*"},
	"check_data":    {Group: scriptGroup, Label: "Check the target's rows"},
	"allow_if_safe": {Group: scriptGroup, Label: "Run steps that harm no row"},
}

// fields describes the parameters in a struct's tags.
func fields(parameters reflect.Type, defaults map[string][]string) (list []Field) {
	for _, member := range reflect.VisibleFields(parameters) {
		name := strings.TrimSuffix(member.Tag.Get("query"), ",explode")
		if name == "" {
			continue
		}
		side, shared, _ := strings.Cut(name, "_")
		if _, own := looks[name]; own || shared == "" || !slices.Contains(rows.Roles[:], side) {
			side, shared = "", name
		}
		field := looks[shared]
		field.Name, field.Side, field.Help, field.Group = name, side, member.Tag.Get("doc"), cmp.Or(field.Group, scopeGroup)
		field.Label = cmp.Or(field.Label, strings.ToUpper(shared[:1])+strings.ReplaceAll(shared[1:], "_", " "))
		field.Type = cmp.Or(map[reflect.Kind]string{reflect.Slice: "list", reflect.Bool: "flag"}[member.Type.Kind()], "text")
		field.Choices = append([]choice{}, field.Choices...)
		field.Default = slices.DeleteFunc(append([]string{}, defaults[name]...), func(text string) bool { return text == "" || text == "false" })
		list = append(list, field)
	}
	return list
}

func (s *Server) forms(context.Context, *struct{}) (*answer[Forms], error) {
	config := s.options.Workspace.Config
	ofRows, set := map[string][]string{"encoding": {config.Encoding}}, config.Schema
	ofSchemas := map[string][]string{
		"schema": set.Schemas, "exclude_schema": set.ExcludeSchemas, "include": set.Include, "exclude": set.Exclude,
		"full": {fmt.Sprint(set.Full)}, "permissions": {fmt.Sprint(set.Permissions)}, "ignore_column_order": {fmt.Sprint(set.IgnoreColumnOrder)},
		"encoding": {cmp.Or(set.Encoding, config.Encoding)}, "target_kind": {set.TargetKind}, "map_database": schemadiff.WithDefaults(nil, set.MapDatabases),
	}
	return &answer[Forms]{Forms{
		Table:  fields(reflect.TypeFor[Comparison](), ofRows),
		Data:   fields(reflect.TypeFor[DataComparison](), ofRows),
		Schema: fields(reflect.TypeFor[SchemaComparison](), ofSchemas),
	}}, nil
}

// parameterNames has every option that a request can give.
var parameterNames = sync.OnceValue(func() []string {
	all := slices.Concat(fields(reflect.TypeFor[viewParameters](), nil), fields(reflect.TypeFor[DataComparison](), nil), fields(reflect.TypeFor[SchemaComparison](), nil))
	return report.Map(all, func(field Field) string { return field.Name })
})

// parameterOrFlag words an option as a parameter if a request can give it, and else as a flag.
func parameterOrFlag(o option.Option) string {
	switch {
	case o == option.Model:
		return "`model_or_snapshot`"
	case o == option.Repair:
		return "a repair script"
	case o == option.Export:
		return "the export"
	case slices.Contains(parameterNames(), string(o)):
		return o.String()
	}
	return "--" + strings.ReplaceAll(string(o), "_", "-")
}
