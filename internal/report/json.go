package report

import (
	"encoding/json"
	"io"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// Status opens every object that the command line prints as JSON.
type Status struct {
	OK    bool   `json:"ok"`
	State string `json:"state"`
}

// Succeeded is the Status of a run that has a result.
func Succeeded() Status { return Status{OK: true, State: "ok"} }

// Failure is the JSON form of an error.
type Failure struct {
	Status
	Message string `json:"message"`
}

// NewFailure describes err.
func NewFailure(err *fault.Error) Failure {
	return Failure{Status: Status{State: string(err.State)}, Message: err.Message}
}

// WriteJSON prints value on one line, since callers may parse only the last.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
