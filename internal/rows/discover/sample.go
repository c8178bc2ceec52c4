// Package discover guesses, from names and a sample, the key of two tables and the columns that were renamed.
// No count rests on a guess: the comparison confirms a key, and a rename is only suggested.
package discover

// SampleRows is the most rows of a side that a guess rests on.
const SampleRows = 5000

// Sample is the first rows of a side: for each column, a hash of each value. It is nil if they are unknown, and only names then guide a guess.
type Sample [][]uint64

// Null is the hash of NULL, and of every value of a column that has no hash.
const Null = 0

func (s Sample) rows() int {
	if len(s) == 0 {
		return 0
	}
	return len(s[0])
}

// hash stands for a row's values in some columns.
func (s Sample) hash(row int, columns []int) (hash uint64) {
	for _, column := range columns {
		hash = hash*0x9e3779b97f4a7c15 + s[column][row]
	}
	return hash
}

// index finds each row by its values in some columns. It is nil if two rows share them.
func (s Sample) index(columns []int) map[uint64]int {
	index := map[uint64]int{}
	for row := range s.rows() {
		if index[s.hash(row, columns)] = row; len(index) <= row {
			return nil
		}
	}
	return index
}
