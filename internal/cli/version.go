package cli

import (
	"cmp"

	"github.com/sqlparity/sqlparity"
)

// released is set by scripts/release.
var released string

func version() string { return cmp.Or(released, sqlparity.Version()) }
