package script

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// signature starts the first line of every script. A checksum of the rest follows it.
const signature = "-- sqlparity deployment script "

func seal(body string) string {
	sum := sha256.Sum256([]byte(body))
	return fmt.Sprintf("%s%x\n%s", signature, sum[:8], body)
}

// Generated reports whether text started as a script of ours.
func Generated(text string) bool {
	return strings.HasPrefix(strings.TrimPrefix(text, "\ufeff"), signature)
}

// Untouched reports whether text is a script of ours that nobody has edited.
func Untouched(text string) bool {
	_, body, _ := strings.Cut(text, "\n")
	return seal(body) == text
}
