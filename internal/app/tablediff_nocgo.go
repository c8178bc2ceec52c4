//go:build !cgo

package app

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows"
)

func openEmbedded(context.Context, int64) (embedded, error) {
	return nil, rows.ErrNoEngine
}
