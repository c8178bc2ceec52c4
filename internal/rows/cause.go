package rows

// CauseKind names a pattern among the differences.
type CauseKind string

// The causes of changed values.
const (
	TimeShift       CauseKind = "time_shift"
	TimeCut         CauseKind = "time_cut"
	DayMonthSwapped CauseKind = "day_month_swapped"
	Rounded         CauseKind = "rounded"
	FloatNoise      CauseKind = "float_noise"
	Scaled          CauseKind = "scaled"
	Offset          CauseKind = "offset"
	TextCut         CauseKind = "text_cut"
	Spaces          CauseKind = "spaces"
	LetterCase      CauseKind = "letter_case"
	WrongEncoding   CauseKind = "wrong_encoding"
	LeadingZeros    CauseKind = "leading_zeros"
	NullToEmpty     CauseKind = "null_to_empty"
	EmptyToNull     CauseKind = "empty_to_null"
	BecameNull      CauseKind = "became_null"
	BecameDefault   CauseKind = "became_default"
	ValueMapped     CauseKind = "value_mapped"
	ColumnsSwapped  CauseKind = "columns_swapped"
)

// The causes of rows that are on one side only.
const (
	MissingRange CauseKind = "missing_range"
	MissingGroup CauseKind = "missing_group"
	Duplicated   CauseKind = "duplicated"
	KeyChanged   CauseKind = "key_changed"
)

// Unexplained holds the values of a column, or the rows of a side, that fit no other kind.
const Unexplained CauseKind = "unexplained"

// Cause is one reason why rows differ. Each differing cell, and each row with no partner, counts under one.
type Cause struct {
	Kind CauseKind
	// Column is the source's name for it. It is empty if the cause is about no one column.
	Column string
	Rows   int64
	// Sentence stands alone, and has no full stop: "seen: all 19,600 are 5 h 30 min later in prod".
	Sentence string
	Example  Example
	// Rule, if set, is the text of a rule that accepts these differences.
	Rule string
	// Segment, if set, is where unexplained differences concentrate.
	Segment *Segment
	// Range is set for rows that are missing together. For a group, both its ends are the one value or day.
	Range *Range
	// Condition is SQL that selects exactly the cause's rows among the comparison's differences.
	Condition string
	// Sample has its first rows, if the options ask for them.
	Sample []ChangedRow
}

// Range is the first and last value of a column among rows that only one side has.
type Range struct {
	// Side has the rows.
	Side     int
	Column   Column
	From, To Value
	// Rows counts all of the side's rows in the range, and Before those with a lesser value. Rows is 0 if they were not counted.
	Rows, Before int64
}

// Example is one of a cause's rows.
type Example struct {
	// Key names the row. Where there is no key, it has the row's first columns.
	Key []Cell
	// Values has the source's and the target's, or nothing if the row has no partner.
	Values []Cell
}

// Cell is a value and its column.
type Cell struct {
	Column Column
	Value
}

// Segment is the rows that share a value in a column, or a day or month.
type Segment struct {
	Column string
	Value  Value
	// Rows counts those of the cause that are in it, and Size all that a side has in it.
	Rows, Size int64
}
