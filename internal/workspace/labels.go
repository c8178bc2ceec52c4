package workspace

import (
	"path/filepath"
	"strings"

	"github.com/sqlparity/sqlparity/internal/connect/storage"
)

// TellApart marks two labels with their roles, if they are equal.
func TellApart(source, target string) (string, string) {
	if source != target {
		return source, target
	}
	return source + " (source)", target + " (target)"
}

// labels returns the shortest names that tell two sides apart.
func labels(source, target Side) (string, string) {
	const deepest = 8
	for depth := range deepest {
		// Versions tell two sides apart only if they are of one table.
		a, b := source.labelAt(depth), target.labelAt(depth)
		if strings.TrimSuffix(a, source.version()) != strings.TrimSuffix(b, target.version()) {
			return a, b
		}
	}
	switch a, b := source.labelAt(0), target.labelAt(0); {
	case source.DB.IsRemote() && target.DB.IsRemote() && !source.DB.Same(target.DB):
		// Servers may not be named.
		return "source:" + source.Name, "target:" + target.Name
	case source.File.Sheet != target.File.Sheet:
		return a + ":" + source.File.Sheet, b + ":" + target.File.Sheet
	default:
		return TellApart(a, b)
	}
}

// labelAt adds so many of the folders or the database that hold the side.
func (s Side) labelAt(depth int) string {
	last := func(path string, n int) string {
		parts := strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
		if n >= len(parts) && storage.Names(path) {
			return path
		}
		return strings.Join(parts[max(len(parts)-n, 0):], "/")
	}
	switch {
	case s.File.Name != "":
		// A pattern goes with the folder in which it starts.
		if at := strings.IndexAny(s.File.Name, "*?[{"); at >= 0 && s.Dataset != nil {
			depth += strings.Count(s.File.Name[at:], "/") + 1
		}
		return last(s.File.Name, depth+1) + s.version()
	case s.Query != "" || depth == 0:
		return s.Name
	}
	return last(s.DB.shown, depth) + ":" + s.Name
}
