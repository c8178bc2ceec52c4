package fault

// States of a row comparison.
const (
	FileMissing        State = "file_missing"
	FileUnreadable     State = "file_unreadable"
	DatabaseMissing    State = "database_missing"
	DatabaseLocked     State = "database_locked"
	DatabaseUnreadable State = "database_unreadable"
	TableMissing       State = "table_missing"
	TableUnreadable    State = "table_unreadable"
	ColumnMissing      State = "column_missing"
	KeyInvalid         State = "key_invalid"
	WhereInvalid       State = "where_invalid"
	OutOfMemory        State = "out_of_memory"
	EngineMissing      State = "engine_missing"
)
