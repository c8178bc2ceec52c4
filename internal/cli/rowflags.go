package cli

import (
	"cmp"

	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
)

const databaseHelp = `A DB is one of:
  a DuckDB or SQLite file
  postgres://, mysql://, trino:// or sqlserver://user:password@host:port/database
  fabric://Workspace/Item, or host/database, with a token as for compare
  the name of a connection in sqlparity.yaml

Files and folders can also be in object storage, which takes its usual credentials:
  s3://bucket/path, az://container/path, onelake://Workspace/Item/Tables/name
  abfss://container@account.dfs.core.windows.net/path`

// rowFlags are those that table-diff and data-diff share.
type rowFlags struct {
	workspace               sqlparity.Options
	options                 sqlparity.RowOptions
	sides                   [2]sqlparity.TableSide
	repairPath, destructive string

	// inherit gives each side the settings that it has none of its own for.
	inherit                     []func()
	decimals                    int
	failOnDiff, allowIncomplete bool
}

// perSide returns a way to register a flag together with its --source- and --target- forms.
func (f *rowFlags) perSide(flags *pflag.FlagSet) func(name, usage string, field func(*sqlparity.TableSide) *string) {
	return func(name, usage string, field func(*sqlparity.TableSide) *string) {
		both := flags.String(name, "", usage)
		placeholder, _ := pflag.UnquoteUsage(flags.Lookup(name))
		for i, role := range rows.Roles {
			own := field(&f.sides[i])
			flags.StringVar(own, role+"-"+name, "", "the same `"+placeholder+"`, for the "+role+" only")
			f.inherit = append(f.inherit, func() { *own = cmp.Or(*own, *both) })
		}
	}
}

// register takes the form of a value of --tolerance.
func (f *rowFlags) register(flags *pflag.FlagSet, tolerance string) {
	perSide := f.perSide(flags)
	flags.BoolVar(&f.options.NoKey, "no-key", false, "compare whole rows, and use or look for no key")
	flags.IntVar(&f.decimals, "decimals", 0, "round numbers to `N` decimal places first (default: exact)")
	flags.StringArrayVar(&f.options.Tolerances, "tolerance", nil, "let numbers differ by `"+tolerance+"`, or by X% (repeatable)")
	flags.StringVar(&f.options.By, "by", "", "give counts and sums for each value of a `COLUMN`, or of COLUMN:day, :month or :year")
	flags.StringArrayVar(&f.options.Rules, "rule", nil, "accept a known difference by `[COLUMN=]RULE`: trim, ignore-case, empty-is-null, round:2,\n"+
		"truncate:1ms, within:2s, zone:Europe/Berlin or map:Y=true,N=false (repeatable)")
	flags.IntVar(&f.options.Limit, "limit", rows.DefaultLimit, "show up to `N` rows of each kind of difference")
	flags.StringVar(&f.repairPath, "repair", "", "write the SQL that makes the target's rows equal the source's to `FILE`, and run none of it")
	flags.StringVar(&f.destructive, "destructive", destructiveCommented, "write the repair's overwrites and deletes as `MODE`: commented or runnable")
	flags.BoolVar(&f.failOnDiff, "fail-on-diff", false, "exit with 2 unless everything was compared and is identical")
	flags.StringVar((*string)(&f.options.MaxDiff), "max-diff", "", "as --fail-on-diff, but let up to `N` or N% of a table's rows differ")
	flags.BoolVar(&f.allowIncomplete, "allow-incomplete", false, "do not fail for what could not be compared")
	flags.StringVar(&f.workspace.MemoryLimit, "memory-limit", "", "spill to disk beyond this `SIZE`, such as 2GB (default: 80% of memory)")
	flags.StringVar((*string)(&f.options.Method), "method", "auto", "compare rows on servers by this `METHOD`: auto, in-place, checksum or stream")
	addTempSchemaFlag(flags)
	flags.BoolVar(&f.options.AsText, "as-text", false, "read every CSV column as text, so that 7.0 differs from 7.00")
	perSide("as-of", "read a Delta table at this `VERSION` or time: 12, -1 for the one before the latest, or 2026-01-31T22:00Z", func(s *sqlparity.TableSide) *string { return &s.AsOf })
	addFileFlags(perSide)
	noHeader := flags.Bool("no-header", false, "read a file's first line as a row (default: detected)")
	for i, role := range rows.Roles {
		own := &f.sides[i].File.NoHeader
		flags.BoolVar(own, role+"-no-header", false, "the same, for the "+role+" only")
		f.inherit = append(f.inherit, func() { *own = *own || *noHeader && !flags.Changed(role+"-no-header") })
	}

	addServerFlags(flags, &f.workspace)
	addTokenFlag(flags, "token-env", &f.workspace.Identity)
	for i, role := range rows.Roles {
		addSideIdentityFlags(flags, role, &f.sides[i].Identity)
	}
}

func addStateFlag(flags *pflag.FlagSet, options *sqlparity.Options) {
	flags.StringVar(&options.StateDB, "state-db", "", "the `DB` that holds SQLMesh's state, if it is kept apart")
}

func addTempSchemaFlag(flags *pflag.FlagSet) {
	flags.String("temp-schema", "", "a `SCHEMA` for work tables; accepted and ignored, since no engine needs one")
}

// open runs once the flags are parsed.
func (f *rowFlags) open(c *console, flags *pflag.FlagSet) (*sqlparity.Workspace, error) {
	for _, inherit := range f.inherit {
		inherit()
	}
	if err := checkDestructive(f.destructive); err != nil {
		return nil, err
	}
	if flags.Changed("destructive") && f.repairPath == "" {
		return nil, fault.New(fault.Usage, "--destructive says how a repair script is written; add --repair FILE")
	}
	if !flags.Changed("limit") {
		f.options.CoverLimit = rows.MaxColumns
	}
	if flags.Changed("decimals") {
		f.options.Decimals = &f.decimals
	}
	return c.open(&f.workspace)
}

func (f *rowFlags) gated() bool { return f.failOnDiff || f.options.MaxDiff != "" }

func (f *rowFlags) gate(c *console, within, complete bool) {
	c.gate(f.gated() && (!within || !complete && !f.allowIncomplete), exitDiff)
}

// addFileFlags declares the flags that say how a data file is read.
func addFileFlags(perSide func(name, usage string, field func(*sqlparity.TableSide) *string)) {
	perSide("separator", "the `CHAR` between CSV fields, or tab (default: detected)", func(s *sqlparity.TableSide) *string { return &s.File.Separator })
	perSide("encoding", "the `ENCODING` of text files with no byte order mark, such as windows-1252 (default: UTF-8)", func(s *sqlparity.TableSide) *string { return &s.File.Encoding })
	perSide("sheet", "the Excel `SHEET` to read, if there are several", func(s *sqlparity.TableSide) *string { return &s.File.Sheet })
	perSide("header-row", "the number `N` of the line or row that names the columns (default: detected)", func(s *sqlparity.TableSide) *string { return &s.File.HeaderRow })
	perSide("skip-rows", "`ROWS` of a file to leave out: 2, 5-9, -1 for the last, empty, or none", func(s *sqlparity.TableSide) *string { return &s.File.SkipRows })
	perSide("escapes", "the `STYLE` of a file's backslashes: none, spark, mysql or mysql-batch (default: detected)", func(s *sqlparity.TableSide) *string { return &s.File.Escapes })
	perSide("date-format", "the `FORMAT` of a file's dates: dmy, mdy, ymd or serial (default: detected)", func(s *sqlparity.TableSide) *string { return &s.File.DateFormat })
	perSide("decimal-mark", "the `MARK` in a file's numbers: point or comma (default: detected)", func(s *sqlparity.TableSide) *string { return &s.File.DecimalMark })
	perSide("null", "`WORDS` that mean NULL in a file, such as NA,NULL or empty", func(s *sqlparity.TableSide) *string { return &s.File.Null })
	perSide("normalize", "`PARTS` of the text to even out: spaces, newlines, unicode, punctuation", func(s *sqlparity.TableSide) *string { return &s.File.Normalize })
}
