package fault

import (
	"strconv"
	"strings"
)

// LooksLikeConnection reports whether text could be a URL or a connection
// string. Such text can hold a server name or a password, so it is never echoed.
func LooksLikeConnection(text string) bool {
	lower := strings.ToLower(text)
	for _, sign := range []string{"://", "password=", "pwd=", "server=", "host=", "data source="} {
		if strings.Contains(lower, sign) {
			return true
		}
	}
	return false
}

// ScrubArguments hides each argument that looks like a connection from a
// message that may quote the command line.
func ScrubArguments(message string, args []string) string {
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		for _, text := range []string{arg, value} {
			if LooksLikeConnection(text) {
				message = strings.NewReplacer(strconv.Quote(text), "(hidden)", text, "(hidden)").Replace(message)
			}
		}
	}
	return message
}
