package cli

import "github.com/spf13/cobra"

func newTableDiff(_ *console) *cobra.Command {
	return &cobra.Command{Use: "table-diff SOURCE TARGET", Args: sourceAndTarget}
}
