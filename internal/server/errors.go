package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
)

// Failure is the body of every error.
type Failure struct {
	Status  int            `json:"status"`
	State   fault.State    `json:"state"`
	Message string         `json:"message" doc:"The cause and the next step"`
	Choices *fault.Choices `json:"choices,omitempty" doc:"The values to pick from, if that is the next step"`
}

func (f *Failure) Error() string { return f.Message }

// GetStatus makes huma send the failure as it is.
func (f *Failure) GetStatus() int { return f.Status }

// Statuses lists the states that are not a mistake in the request.
var Statuses = map[fault.State]int{
	fault.Unauthorized:     http.StatusUnauthorized,
	fault.Forbidden:        http.StatusForbidden,
	fault.NotFound:         http.StatusNotFound,
	fault.MethodNotAllowed: http.StatusMethodNotAllowed,
	fault.Busy:             http.StatusTooManyRequests,
	fault.RequestTooLarge:  http.StatusRequestHeaderFieldsTooLarge,
	fault.Internal:         http.StatusInternalServerError,
	fault.OutputUnwritable: http.StatusInternalServerError,
	fault.ConnectionFailed: http.StatusBadGateway,
	fault.QueryFailed:      http.StatusBadGateway,
	fault.DatabaseLocked:   http.StatusServiceUnavailable,
	fault.TimedOut:         http.StatusGatewayTimeout,
}

func (s *Server) failure(err error) *Failure {
	known := fault.From(err)
	failure := &Failure{cmp.Or(Statuses[known.State], http.StatusUnprocessableEntity), known.State, known.Message.Render(parameterOrFlag), known.Choices}
	if known.State == fault.OutputUnwritable {
		// The cause names a folder of the server's.
		failure.Message = "the server cannot write its work files; give it a TMPDIR with room"
	}
	if s.options.SQLMeshCompat && failure.Status >= http.StatusInternalServerError {
		failure.Status = http.StatusUnprocessableEntity
	}
	return failure
}

// Huma makes its own errors, and their schema, through this variable.
func init() { huma.NewError = invalidRequest }

// invalidRequest names the parameters at fault, but not their values, which may be secrets.
func invalidRequest(status int, message string, causes ...error) huma.StatusError {
	var problems []string
	for _, cause := range causes {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			problems = append(problems, fmt.Sprintf("%s: %s", shownParameter(strings.TrimPrefix(detail.Location, "query.")), detail.Message))
		}
	}
	return &Failure{Status: status, State: fault.Usage, Message: cmp.Or(strings.Join(problems, "; "), message) + "; /openapi.json describes the parameters"}
}

var parameterName = regexp.MustCompile(`^[\w-]{1,32}$`)

func shownParameter(name string) string {
	if !parameterName.MatchString(name) {
		return "a parameter"
	}
	return "`" + name + "`"
}

// sqlmeshFailure has the members of SQLMesh's errors. There is no Python stack to show.
type sqlmeshFailure struct {
	*Failure
	Timestamp   int64    `json:"timestamp"`
	Origin      string   `json:"origin"`
	Type        string   `json:"type"`
	Description string   `json:"description"`
	Traceback   string   `json:"traceback"`
	Stack       []string `json:"stack"`
}

func (s *Server) errorBody(failure *Failure) any {
	if !s.options.SQLMeshCompat {
		return failure
	}
	return sqlmeshFailure{
		Failure: failure, Timestamp: time.Now().UnixMilli(), Origin: "API -> table_diff -> get_table_diff",
		Type: string(failure.State), Description: failure.Message, Stack: []string{},
	}
}

func (s *Server) shapeErrors(_ huma.Context, _ string, body any) (any, error) {
	if failure, ok := body.(*Failure); ok {
		return s.errorBody(failure), nil
	}
	return body, nil
}

// refuse answers a request that reached no operation.
func (s *Server) refuse(w http.ResponseWriter, err error) {
	failure := s.failure(err)
	switch failure.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusMethodNotAllowed:
		w.Header().Set("Allow", "GET, HEAD")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	writeJSON(w, failure.Status, s.errorBody(failure))
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = report.WriteJSON(w, body)
}
