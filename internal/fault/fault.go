// Package fault defines the error states, and decides what an error may print.
//
// Only sentences written in this project reach the user. The text of any other
// error can hold a host name or a credential, so it is classified and dropped.
package fault

import (
	"context"
	"errors"
	"slices"

	"github.com/sqlparity/sqlparity/internal/option"
)

// Error is a failure that is safe to print.
type Error struct {
	State State
	// Message names the cause and the next step.
	Message Message
	// Choices is set if the next step is to pick one of some values.
	Choices *Choices
}

// Choices are the values that an option can have for a file, such as a workbook's sheets.
type Choices struct {
	Option option.Option `json:"parameter"`
	File   string        `json:"file"`
	Values []string      `json:"values"`
}

func (e *Error) Error() string { return string(e.State) + ": " + e.Message.String() }

// New builds an Error. Never pass a foreign error as an argument; see FileCause.
func New(state State, format string, args ...any) error {
	return &Error{State: state, Message: Text(format, args...)}
}

// From returns the printable form of any error.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, context.Canceled) {
		return &Error{State: Cancelled, Message: Text("the run was interrupted and has no result; run it again to get one")}
	}
	return &Error{
		State:   Internal,
		Message: Text("an unexpected error (%T) ended the run; please report it with the command that caused it", err),
	}
}

// Is reports whether err is a failure in one of the states.
func Is(err error, states ...State) bool {
	return err != nil && slices.Contains(states, From(err).State)
}

// Wrap keeps the state of err under a new message, which may hold the old one. It returns nil for nil.
func Wrap(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	return New(From(err).State, format, args...)
}
