package server

import (
	"cmp"
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
)

// RepairParameters say how a repair script is written.
type RepairParameters struct {
	Destructive string `query:"destructive" enum:"commented,runnable" default:"commented" doc:"How the steps that overwrite or remove rows are written"`
}

type tableRepairParameters struct {
	Comparison
	RepairParameters
	ID string `query:"id" doc:"kept.id of a view. The script is refused unless it is for the differences that the view has"`
}

const repairFile = "repair.sql"

func (s *Server) tableRepair(ctx context.Context, in *tableRepairParameters) (*huma.StreamResponse, error) {
	return attachment(repairFile, func(path string) (int64, error) {
		result, err := s.compare(ctx, &in.Comparison, func(request *sqlparity.TableRequest) {
			request.Repair.Path, request.Repair.RunHeld = path, in.Destructive == "runnable"
			if in.ID != "" {
				request.Options.KeepPath = path + ".duckdb"
			}
		})
		if err != nil || in.ID == "" {
			return 0, err
		}
		return 0, s.checkShown(ctx, result, in.ID)
	})
}

// checkShown keeps a script from changing rows that nobody has looked at.
func (s *Server) checkShown(ctx context.Context, result *sqlparity.TableResult, id string) error {
	shown, err := s.shelf.get(id)
	if err != nil {
		return err
	}
	then, thenErr := s.workspace.DigestKept(ctx, shown.result)
	now, nowErr := s.workspace.DigestKept(ctx, result)
	if err := cmp.Or(thenErr, nowErr); err != nil || then == now {
		return err
	}
	return noLongerShown()
}

func noLongerShown() error {
	return fault.New(fault.NotFound, "the differences are no longer those that are shown, since the data has changed; compare again")
}

type dataRepairParameters struct {
	DataComparison
	RepairParameters
	Digest string `query:"digest" doc:"digest of a view. The script is refused unless each table has the counts and sampled rows that the view has"`
}

func (s *Server) dataRepair(ctx context.Context, in *dataRepairParameters) (*huma.StreamResponse, error) {
	return attachment(repairFile, func(path string) (int64, error) {
		request, err := s.dataRequest(&in.DataComparison)
		if err != nil {
			return 0, err
		}
		request.Repair.Path, request.Repair.RunHeld = path, in.Destructive == "runnable"
		result, err := s.workspace.DataDiff(ctx, request)
		if err != nil || in.Digest == "" {
			return 0, err
		}
		now, err := tablesView(result)
		if err == nil && now.Digest != in.Digest {
			err = noLongerShown()
		}
		return 0, err
	})
}
