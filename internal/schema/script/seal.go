package script

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// signature starts the first line of every script. A checksum of the rest follows it.
const signature = "-- sqlparity deployment script "

func seal(body string) string { return firstLine(body) + "\n" + body }

func firstLine(body string) string {
	return fmt.Sprintf("%s%.8x", signature, sha256.Sum256([]byte(body)))
}

// Generated reports whether text started as a script of ours.
func Generated(text string) bool {
	return strings.HasPrefix(strings.TrimPrefix(text, "\ufeff"), signature)
}

// Untouched reports whether text is a script of ours that nobody has edited.
func Untouched(text string) bool {
	first, body, found := strings.Cut(text, "\n")
	return found && strings.HasPrefix(first, signature) && first == firstLine(body)
}
