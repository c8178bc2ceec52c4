package sqlparity

import (
	_ "embed"
	"strings"
)

// The wheel's build reads the same file.
//
//go:embed VERSION
var version string

// Version is that of the program and of the Python package.
func Version() string { return strings.TrimSpace(version) }
