package report

import (
	"bytes"

	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// Object is a JSON object that keeps the order of its members.
type Object []objectMember

type objectMember struct {
	name  string
	value any
}

func (o *Object) add(name string, value any) { *o = append(*o, objectMember{name, value}) }

// MarshalJSON writes a nil Object as {}.
func (o Object) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	for i, member := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(exact.Marshal(member.name) + ":")
		if err := WriteJSON(out, member.value); err != nil {
			return nil, err
		}
	}
	return append(out.Bytes(), '}'), nil
}
