package app

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
)

var memorySize = regexp.MustCompile(`^(\d{1,12}(?:\.\d+)?) ?([KMGT])(I?)B?$`)

// parseMemoryLimit returns bytes, or 0 for no limit of the user's.
func parseMemoryLimit(text string) (int64, error) {
	const least, most = 1e6, 1e18
	if text == "" {
		return 0, nil
	}
	if parts := memorySize.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text))); parts != nil {
		size, _ := strconv.ParseFloat(parts[1], 64)
		step := 1000.0
		if parts[3] != "" {
			step = 1024
		}
		for range strings.Index("KMGT", parts[2]) + 1 {
			size *= step
		}
		if size >= least && size <= most {
			return int64(size), nil
		}
	}
	return 0, fault.New(fault.Usage, "--memory-limit %q is not a size of 1MB or more; write it like 500MB or 2GiB", text)
}
