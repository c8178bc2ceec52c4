package server

import (
	"cmp"

	"github.com/sqlparity/sqlparity"
)

// Files holds the parameters that say how data files are read, for both sides or for one.
type Files struct {
	AsOf              string `query:"as_of" doc:"The version of a Delta table: a number, -1 for the one before the latest, or a time"`
	SourceAsOf        string `query:"source_as_of"`
	TargetAsOf        string `query:"target_as_of"`
	Separator         string `query:"separator" doc:"The character between CSV fields, or tab"`
	SourceSeparator   string `query:"source_separator"`
	TargetSeparator   string `query:"target_separator"`
	Encoding          string `query:"encoding" doc:"The encoding of text files with no byte order mark; the default is UTF-8"`
	SourceEncoding    string `query:"source_encoding"`
	TargetEncoding    string `query:"target_encoding"`
	Sheet             string `query:"sheet" doc:"The Excel sheet of both sides"`
	SourceSheet       string `query:"source_sheet"`
	TargetSheet       string `query:"target_sheet"`
	HeaderRow         string `query:"header_row" doc:"The number of the line or row that names the columns"`
	SourceHeaderRow   string `query:"source_header_row"`
	TargetHeaderRow   string `query:"target_header_row"`
	NoHeader          bool   `query:"no_header" doc:"Read a file's first line as a row"`
	SourceNoHeader    bool   `query:"source_no_header"`
	TargetNoHeader    bool   `query:"target_no_header"`
	Escapes           string `query:"escapes" doc:"A file's backslashes: none, spark, mysql or mysql-batch"`
	SourceEscapes     string `query:"source_escapes"`
	TargetEscapes     string `query:"target_escapes"`
	SkipRows          string `query:"skip_rows" doc:"Rows of a file to leave out: 2, 5-9, -1 for the last, empty, or none"`
	SourceSkipRows    string `query:"source_skip_rows"`
	TargetSkipRows    string `query:"target_skip_rows"`
	DateFormat        string `query:"date_format" doc:"A file's dates: dmy, mdy, ymd or serial"`
	SourceDateFormat  string `query:"source_date_format"`
	TargetDateFormat  string `query:"target_date_format"`
	DecimalMark       string `query:"decimal_mark" doc:"A file's numbers: point or comma"`
	SourceDecimalMark string `query:"source_decimal_mark"`
	TargetDecimalMark string `query:"target_decimal_mark"`
	Null              string `query:"null" doc:"Words that mean NULL in a file, such as NA,NULL or empty"`
	SourceNull        string `query:"source_null"`
	TargetNull        string `query:"target_null"`
	Normalize         string `query:"normalize" doc:"What to even out in a file's text: spaces, newlines, unicode, punctuation"`
	SourceNormalize   string `query:"source_normalize"`
	TargetNormalize   string `query:"target_normalize"`
}

// apply gives each side its own parameters, or else those for both.
func (f *Files) apply(sourceSide, targetSide *sqlparity.TableSide) {
	sourceSide.AsOf, targetSide.AsOf = cmp.Or(f.SourceAsOf, f.AsOf), cmp.Or(f.TargetAsOf, f.AsOf)
	source, target := &sourceSide.File, &targetSide.File
	source.Separator, target.Separator = cmp.Or(f.SourceSeparator, f.Separator), cmp.Or(f.TargetSeparator, f.Separator)
	source.Encoding, target.Encoding = cmp.Or(f.SourceEncoding, f.Encoding), cmp.Or(f.TargetEncoding, f.Encoding)
	source.Sheet, target.Sheet = cmp.Or(f.SourceSheet, f.Sheet), cmp.Or(f.TargetSheet, f.Sheet)
	source.HeaderRow, target.HeaderRow = cmp.Or(f.SourceHeaderRow, f.HeaderRow), cmp.Or(f.TargetHeaderRow, f.HeaderRow)
	source.NoHeader, target.NoHeader = f.SourceNoHeader || f.NoHeader, f.TargetNoHeader || f.NoHeader
	source.Escapes, target.Escapes = cmp.Or(f.SourceEscapes, f.Escapes), cmp.Or(f.TargetEscapes, f.Escapes)
	source.SkipRows, target.SkipRows = cmp.Or(f.SourceSkipRows, f.SkipRows), cmp.Or(f.TargetSkipRows, f.SkipRows)
	source.DateFormat, target.DateFormat = cmp.Or(f.SourceDateFormat, f.DateFormat), cmp.Or(f.TargetDateFormat, f.DateFormat)
	source.DecimalMark, target.DecimalMark = cmp.Or(f.SourceDecimalMark, f.DecimalMark), cmp.Or(f.TargetDecimalMark, f.DecimalMark)
	source.Null, target.Null = cmp.Or(f.SourceNull, f.Null), cmp.Or(f.TargetNull, f.Null)
	source.Normalize, target.Normalize = cmp.Or(f.SourceNormalize, f.Normalize), cmp.Or(f.TargetNormalize, f.Normalize)
}
