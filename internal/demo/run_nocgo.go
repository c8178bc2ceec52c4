//go:build !cgo

package demo

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows"
)

func run(context.Context, string) error { return rows.ErrNoEngine }
