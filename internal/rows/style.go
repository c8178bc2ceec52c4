package rows

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Unstyled is equal for InvoiceLine, invoice_line and "Invoice Line". Two numbers stay apart, so q1_2 is not q12.
func Unstyled(name string) string {
	var plain []rune
	apart := false
	for _, r := range strings.ToLower(strings.ToUpper(norm.NFC.String(name))) {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			apart = true
			continue
		}
		if apart && len(plain) > 0 && unicode.IsDigit(r) && unicode.IsDigit(plain[len(plain)-1]) {
			plain = append(plain, '_')
		}
		plain, apart = append(plain, r), false
	}
	return string(plain)
}

// Spellings are the ways in which two names can be the same, strictest first. Names that could pair in two ways do not pair.
var Spellings = []func(name string) string{func(name string) string { return name }, strings.ToLower, Unstyled}
