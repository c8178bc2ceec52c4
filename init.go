package sqlparity

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
	"github.com/sqlparity/sqlparity/internal/starter"
)

// InitResult names the file that [Init] wrote, what it found, and commands to try.
type InitResult = starter.Result

// Init looks at a repository, and writes a commented sqlparity.yaml at its top. It overwrites nothing.
func Init(ctx context.Context, dir string) (InitResult, error) { return starter.Write(ctx, dir) }

// ConfigSchema is the JSON Schema of sqlparity.yaml.
func ConfigSchema() string {
	return config.JSONSchema(map[string][]string{"target_kind": schemadiff.TargetKinds(), "fail_on": schemadiff.Hazards()})
}
