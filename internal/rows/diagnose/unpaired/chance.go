package unpaired

import "math"

// unlikely reports whether a probability, as its logarithm, rules out chance in a table of so many rows.
// The bar is lower in a small table, where no pattern can be very improbable.
func unlikely(logChance float64, count int64) bool {
	return logChance < math.Log(min(max(0.05/float64(count), 1e-6), 0.005))
}

func logFactorial(n int64) float64 {
	value, _ := math.Lgamma(float64(n) + 1)
	return value
}

// logAllMissing is the chance that n given rows are all missing, if so many of all the rows are missing at random.
func logAllMissing(n, missing, all int64) float64 {
	return logFactorial(missing) - logFactorial(missing-n) - logFactorial(all) + logFactorial(all-n)
}

// logAtLeast is the chance of so many rare events or more, where fewer are expected.
func logAtLeast(found int64, expected float64) float64 {
	n := float64(found)
	if expected*2 > n {
		return 0
	}
	// Poisson's terms after the first fall by half or faster.
	return n*math.Log(expected) - expected - logFactorial(found) + math.Ln2
}
