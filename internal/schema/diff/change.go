package diff

import "github.com/sqlparity/sqlparity/internal/schema"

// Action is what the target needs.
type Action string

// The actions.
const (
	Add   Action = "add"
	Alter Action = "alter"
	Drop  Action = "drop"
	// Replace is a drop and an add, for a name whose kind differs.
	Replace Action = "replace"
	// Unknown is an object that was not compared.
	Unknown Action = "unknown"
)

// Cosmetic says why a difference does not change what the object does.
type Cosmetic string

// The cosmetic differences.
const (
	Formatting  Cosmetic = "formatting"
	ColumnOrder Cosmetic = "column order"
)

// Change is one schema or object that differs, or that could not be compared.
type Change struct {
	Kind   schema.Kind
	Name   schema.Name
	Action Action
	// Details are phrases for people, which name the sides by their labels.
	Details  []string
	Cosmetic Cosmetic
	// Topics has the details that are about less than the whole object.
	Topics []Topic

	// Source and Target are nil where that side lacks the object, and for a schema.
	Source, Target *schema.Object
	// Owner is a new schema's declared owner.
	Owner   string
	Columns []ColumnChange
	// Redefined is set if a module's text differs, or a sequence, synonym or type does.
	Redefined bool
	// Toggled is set if a trigger is disabled on one side only.
	Toggled bool
	// Constraints includes indexes. It is empty for an object that is added or dropped whole.
	Constraints []ConstraintChange
	Settings    SettingsChange
	Permissions []PermissionChange
	// Features are those on the object, or the one that the change is about. Source and Target are nil for that.
	Features []FeatureChange

	// RenamedFrom is the object's name on the target now, if it is to be renamed.
	RenamedFrom    schema.Name
	RenamedColumns []ColumnRename

	Provenance
}

// Matches reports whether a pattern chooses the change's object, as either side has it.
func (c *Change) Matches(pattern schema.Pattern) bool {
	return pattern.Matches(c.Kind, c.Name) || c.Target != nil && pattern.Matches(c.Target.Kind, c.Name) ||
		c.RenamedFrom.Name != "" && pattern.Matches(c.Kind, c.RenamedFrom)
}

// Topic says what one of a change's details is about, so that a report can find its steps.
type Topic struct {
	Detail string
	// Part is a ColumnChange, a ColumnMask, a ConstraintChange, a PermissionChange, a FeatureChange,
	// a schema.Rename or ColumnOrder. It is nil for a remark, which calls for no step.
	Part any
}

// ColumnMask is the mask of the column of this name.
type ColumnMask string

// About records the part that details are about.
func (c *Change) About(part any, details ...string) {
	for _, detail := range details {
		c.Topics = append(c.Topics, Topic{detail, part})
	}
}

// lastAbout is About for the detail that was added last.
func (c *Change) lastAbout(part any) { c.About(part, c.Details[len(c.Details)-1]) }

// ColumnRename is a column's name on the target now, and its new one.
type ColumnRename struct{ From, To string }

// ConstraintChange is a constraint or index that differs. With both sides and neither flag, it has to be made anew.
type ConstraintChange struct {
	// Source or Target is nil where that side lacks it.
	Source, Target *schema.Constraint
	// OnlyName and OnlyState say that all else is the same. The state is Disabled and Unchecked.
	OnlyName, OnlyState bool
}

// SettingsChange says which of a table's settings differ.
type SettingsChange struct{ Versioning, Period, ClusterBy, Memory, External, Layout bool }

// PermissionChange is a permission that one side lacks, or has in another state.
type PermissionChange struct{ Source, Target *schema.Permission }

// ColumnChange is a column that differs in more than its position.
type ColumnChange struct {
	// Source or Target is nil where that side lacks the column.
	Source, Target *schema.Column
	Retyped        bool
	// These are found only by a full comparison. Reflagged is for SPARSE, ROWGUIDCOL, HIDDEN and GENERATED.
	Recollated, Remasked, Reidentified, Recomputed, Reflagged bool
}
