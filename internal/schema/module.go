package schema

// Module is the text of a view, procedure, function or trigger.
type Module struct {
	// Banner is the author's comments above CREATE. It is scripted but not compared.
	Banner string
	// Header runs from CREATE to the name. It is empty unless it is as a catalog would store it.
	Header string
	// Opening is all before Body as it is written, for reports. OpeningLine is where it starts in its file, or in the stored text.
	Opening     string
	OpeningLine int
	// Body is all that follows the name in the header.
	Body string
	// Unmapped is Body as it is written, if databases are mapped.
	Unmapped string
	// BodyLine is the line of its file on which Body starts, or 0.
	BodyLine int
	// Form is set for functions.
	Form        FunctionForm
	SchemaBound bool
	// OptionsOff lists which of ANSI_NULLS and QUOTED_IDENTIFIER were off at
	// its creation. The engine saves them with the module.
	OptionsOff []string
}

// FunctionForm is a sort of function. ALTER cannot turn one into another.
type FunctionForm string

// The forms.
const (
	Scalar         FunctionForm = "scalar"
	InlineTable    FunctionForm = "inline table-valued"
	MultiStatement FunctionForm = "multi-statement table-valued"
)

// Trigger is what a trigger has beside its text, which starts at ON.
type Trigger struct {
	// On is its table or view, and empty for a trigger on the database.
	On       Name
	Disabled bool
}
