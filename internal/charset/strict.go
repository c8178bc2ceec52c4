package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// replacements holds U+FFFD as each Unicode encoding writes it.
var replacements = map[Encoding]string{
	UTF8:    "\xef\xbf\xbd",
	UTF16LE: "\xfd\xff",
	UTF16BE: "\xff\xfd",
	UTF32LE: "\xfd\xff\x00\x00",
	UTF32BE: "\x00\x00\xff\xfd",
}

func decoder(from Encoding) transform.Transformer {
	return strict{codecs[from].NewDecoder(), []byte(replacements[from])}
}

// strict fails where its decoder makes up a U+FFFD that the input lacks.
type strict struct {
	transform.Transformer
	replacement []byte
}

func (s strict) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = s.Transformer.Transform(dst, src, atEOF)
	written := bytes.Count(dst[:nDst], []byte(string(utf8.RuneError)))
	if written > 0 && (len(s.replacement) == 0 || written > bytes.Count(src[:nSrc], s.replacement)) {
		return 0, 0, ErrMalformed
	}
	return nDst, nSrc, err
}
