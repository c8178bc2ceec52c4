package rows

import (
	"cmp"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

// DefaultLimit is the usual size of each sample.
const DefaultLimit = 20

// maxDecimals is beyond the last digit of the smallest float.
const maxDecimals = 400

// Options steer a comparison. Names are as the user typed them.
type Options struct {
	// On is "id", "a,b" or "s.a = t.b AND ...". Empty asks for the primary key, or else one found in the rows.
	On string
	// NoKey compares whole rows, whatever key there is.
	NoKey bool
	Where string
	// SideWhere holds conditions that replace Where for the source and for the target.
	SideWhere [2]string
	// SharedWhere is a further condition, for many tables. It holds only if both sides have all its columns.
	SharedWhere string
	// Method, if set, is the only one that may be used.
	Method Method
	// Limit caps each of the three samples, and no count. Changed pairs are chosen to show as many columns as fit.
	Limit int
	// CoverLimit lets the changed pairs go beyond Limit, up to so many, if it takes that to show every column that changed.
	CoverLimit int
	// FirstOnly samples the first changed pairs by key, whatever columns they show.
	FirstOnly bool
	// ChangedIn, if set, keeps the sample of changed pairs to those that differ in this column.
	ChangedIn string
	// Columns and IgnoreColumns hold names or comma-separated lists of them.
	Columns, IgnoreColumns []string
	// Ignoring, if set, leaves out each further column whose name on either side it accepts, but none of the key.
	Ignoring func(name string) bool
	// MapColumns holds "A=B", pairing the source's A with the target's B.
	MapColumns []string
	// Decimals rounds numbers before they are compared; nil leaves them exact.
	Decimals *int
	// CellsOnly keeps Decimals from reaching inside lists and structs.
	CellsOnly bool
	// Tolerances holds "X", "X%", "COLUMN=X" or "COLUMN=X%".
	Tolerances []string
	// MaxDiff changes no count. It is what [Result.WithinMaxDiff] holds them against.
	MaxDiff MaxDiff
	// By is "COLUMN", or "COLUMN:day", ":month" or ":year", by which the counts and sums are also given.
	By string
	// ByIsShared is set if By is for many tables, so that this one need not have the column.
	ByIsShared bool
	// Rules holds "RULE" or "COLUMN=RULE", such as "trim" or "seen=within:2s".
	Rules []string
	// RulesAreShared is set if Rules are for many tables, so that one need not fit this table.
	RulesAreShared bool
	// TableRules are those of sqlparity.yaml. One of Rules replaces one of its kind for the same column.
	TableRules []string
	// NormalizeRule is the rule normalize for a side that, unlike a text file, is not tidied as it is read.
	NormalizeRule string
	// AsText leaves the columns of CSV files as text.
	AsText bool
	// Origins words each option that the user did not give, such as "the key in sqlparity.yaml".
	Origins map[option.Option]string
	// Export, if set, receives every differing row.
	Export *Export
	// KeepPath, if set, is a new file in which the differing rows stay for the served page.
	KeepPath string
	// SampleCauses gives each cause a few of its rows, for a report that cannot fetch them later.
	SampleCauses bool
	// Progress, if set, hears of each step as it starts.
	Progress func(step string)
}

// Export is a file for the differing rows.
type Export struct {
	Path   string
	Format Format
}

// Format is a kind of data file.
type Format string

// The formats of data files.
const (
	CSV       Format = "CSV"
	TSV       Format = "TSV"
	Parquet   Format = "Parquet"
	JSONLines Format = "JSON Lines"
	Excel     Format = "Excel"
)

// Validate finds the mistakes that show before any table is read.
func (o Options) Validate() error {
	if o.Limit < 0 {
		return fault.New(fault.Usage, "%s is %d; give 0 or more", option.Limit, o.Limit)
	}
	if o.NoKey && strings.TrimSpace(o.On) != "" {
		return fault.New(fault.Usage, "%s and %s exclude each other; give one", option.Key, option.NoKey)
	}
	if o.Decimals != nil && (*o.Decimals < 0 || *o.Decimals > maxDecimals) {
		return fault.New(fault.Usage, "%s is %d; give 0 to %d", o.subject(option.Decimals), *o.Decimals, maxDecimals)
	}
	if err := o.MaxDiff.validate(); err != nil {
		return err
	}
	if _, err := o.ruleSets(); err != nil {
		return err
	}
	for _, text := range o.MapColumns {
		if _, err := parseMapping(o.subject(option.MapColumn), text); err != nil {
			return err
		}
	}
	return nil
}

// subject is what a message calls an option: its origin, unless the user gave it.
func (o Options) subject(given option.Option) any {
	if origin, ok := o.Origins[given]; ok {
		return origin
	}
	return given
}

// Roles are the names of the two sides.
var Roles = [2]string{"source", "target"}

// Condition is a side's filter, and the option that gave it or words for that.
type Condition struct {
	Text   string
	Option any
}

// OwnWhere is the filter of a side, without the shared one.
func (o Options) OwnWhere(side int) string {
	return cmp.Or(strings.TrimSpace(o.SideWhere[side]), strings.TrimSpace(o.Where))
}

// Condition returns the filter of a side. Its Text is empty if there is none.
func (o Options) Condition(side int) Condition {
	condition := Condition{o.OwnWhere(side), option.Where}
	if strings.TrimSpace(o.SideWhere[side]) != "" {
		condition.Option = o.subject(option.Where.For(Roles[side]))
	}
	switch shared := strings.TrimSpace(o.SharedWhere); {
	case shared == "":
	case condition.Text == "":
		condition.Text = shared
	default:
		condition.Option = fault.Text("%s, joined with %s,", option.Where, condition.Option)
		// The line ends close any comment.
		condition.Text = "(" + condition.Text + "\n) AND (" + shared + "\n)"
	}
	return condition
}

// Report tells Progress that a step starts.
func (o Options) Report(step string) {
	if o.Progress != nil {
		o.Progress(step)
	}
}

// MapsEither reports whether A=B maps the source's or the target's column of those names.
func MapsEither(mapping string, names [2]string) bool {
	sides, err := parseMapping("", mapping)
	return err == nil && (strings.EqualFold(unquote(sides[0]), names[0]) || strings.EqualFold(unquote(sides[1]), names[1]))
}

func parseMapping(subject any, text string) ([]string, error) {
	names := splitOutsideQuotes(text, '=')
	if len(names) != 2 || names[0] == "" || names[1] == "" {
		return nil, fault.New(fault.Usage, "%s %q is not a pair of names; write SOURCE_COLUMN=TARGET_COLUMN", subject, text)
	}
	return names, nil
}
