package server

import (
	"cmp"
	"context"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/report/rowreport"
)

// compare runs a comparison, after adjust has added what an operation needs.
func (s *Server) compare(ctx context.Context, c *Comparison, adjust func(*sqlparity.TableRequest)) (*sqlparity.TableResult, error) {
	request, err := s.request(c)
	if err != nil {
		return nil, err
	}
	request.Source.Copy, request.Target.Copy = uploaded(ctx, "source"), uploaded(ctx, "target")
	adjust(&request)
	result, err := s.workspace.TableDiff(ctx, request)
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (s *Server) tableDiff(ctx context.Context, in *Comparison) (*answer[sqlparity.TableBody], error) {
	result, err := s.compare(ctx, in, func(*sqlparity.TableRequest) {})
	if err != nil {
		return nil, err
	}
	return &answer[sqlparity.TableBody]{result.Body()}, nil
}

func (s *Server) sqlmeshDiff(ctx context.Context, in *Comparison) (*answer[*rowreport.SQLMeshBody], error) {
	const sqlmeshDecimals = 3
	result, err := s.compare(ctx, in, func(request *sqlparity.TableRequest) {
		request.SkipUnchanged, request.Options.FirstOnly = true, true
		request.Options.On = sqlmesh.KeyOrder(in.On)
		request.Options.CellsOnly = request.Options.Decimals == nil
		request.Options.Decimals = cmp.Or(request.Options.Decimals, new(sqlmeshDecimals))
	})
	var out answer[*rowreport.SQLMeshBody]
	switch {
	case err == nil:
		out.Body, err = result.SQLMeshBody()
	case fault.Is(err, fault.ModelUnchanged, fault.ModelMissing):
		// SQLMesh answers null.
		err = nil
	}
	return &out, err
}

type viewParameters struct {
	Comparison
	ChangedIn string `query:"changed_in" doc:"Sample only the pairs that differ in this column. Counts stay the same"`
	Keep      bool   `query:"keep" doc:"Keep the differing rows for a while, for /api/differences"`
}

func (s *Server) view(ctx context.Context, in *viewParameters) (*answer[RowsView], error) {
	return s.keeping(func(path string) (*sqlparity.TableResult, error) {
		return s.compare(ctx, &in.Comparison, func(request *sqlparity.TableRequest) {
			request.Options.ChangedIn, request.Options.SampleCauses = in.ChangedIn, !in.Keep && in.ChangedIn == ""
			if in.Keep {
				request.Options.KeepPath = path
			}
		})
	})
}
