package cli

import (
	"runtime/debug"
	"strings"
)

// version is the module's version where the Go toolchain recorded one.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
}
