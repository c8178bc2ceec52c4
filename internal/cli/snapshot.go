package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

func newSnapshot(c *console) *cobra.Command {
	var request sqlparity.SnapshotRequest
	var options sqlparity.Options
	cmd := &cobra.Command{
		Use:   "snapshot SIDE --out DIR",
		Short: "Record a schema in a folder, to commit and compare offline",
		Long: "snapshot writes one file for each object, in a layout that coop reads too.\n" +
			"Run again, it touches only the files of objects that changed.\n\n" + sideHelp,
		Example: `  sqlparity snapshot "fabric://Roastery Prod/Sales" --out catalog/prod --environment prod
  sqlparity diff warehouse catalog/prod`,
		Args: arguments(1, 1, "one argument, SIDE"),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&request.Out, "out", "", "write into `DIR`, which must be new, empty or a snapshot")
	flags.StringVar(&request.Side.Environment, "environment", "", "call the side `LABEL`, such as prod")
	flags.BoolVar(&request.AllowEmpty, "allow-empty", false, "accept a side with no object")
	flags.BoolVar(&request.KeepSecrets, "keep-secrets", false, "record the passwords and keys in a server's definitions")
	addVariableFlag(flags, &request.Variables)
	addEncodingFlag(flags, "encoding", &request.Side.Encoding)
	c.addJSONFlag(cmd)
	addConnectionFlags(flags, &options)

	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		w, err := c.open(&options)
		if err != nil {
			return err
		}
		defer w.Close()
		request.Side.Path, request.Variables = args[0], schemadiff.WithDefaults(request.Variables, options.Config.Schema.Vars)
		taken, err := w.Snapshot(ctx, request)
		if err != nil {
			return err
		}
		return c.print(taken, c.rendering())
	})
	return cmd
}
