package datafile

// Side says where the rows of one side are: in a table of a database file, or in a data file.
type Side struct {
	// Name is the table or path as the user gave it, and Label its short name for people.
	Name, Label string
	// Database is the path of the database, or empty if the rows are in File.
	Database string
	File     File
}
