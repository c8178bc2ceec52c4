package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroups are the headings of --help, in order. A flag that none lists comes under the last.
var flagGroups = []struct{ heading, flags string }{
	{"Common flags", "state select on db files schemas demo addr where ignore-column rule tolerance out environment full fail-on-diff json"},
	{"What to compare", "no-key model state-db query columns map-column decimals schema exclude-schema exclude-item table exclude-table map-schema views " +
		"base include exclude permissions rename map-database var ignore-column-order allow-empty"},
	{"Finding the project", "project-dir profiles-dir profile target prod-target target-path gateway"},
	{"The script", "repair target-kind destructive allow preview-alter-column rebuild-tables-in skip-deploy-scripts check-data show-values allow-if-safe write-migration"},
	{"Output and exit code", "limit by export html open markdown junit json-schema write-config format explain keep-secrets max-diff fail-on fail-on-destructive fail-on-broken fail-on-conflict allow-incomplete"},
	{readingFiles, "as-of encoding separator sheet header-row no-header skip-rows escapes date-format decimal-mark null normalize as-text"},
	{"Serving", "allow-host sqlmesh-compat max-limit max-concurrent max-queue timeout"},
	{"Speed and memory", "method jobs memory-limit"},
	{"Connecting and signing in", "connect-timeout query-timeout read-only-intent tls-ca trust-server-certificate token-env sql-token-env fabric-token-env tenant"},
	{"Other flags", ""},
}

const readingFiles = "Reading files"

func flagsUnder(heading string) []string {
	at := slices.IndexFunc(flagGroups, func(group struct{ heading, flags string }) bool { return group.heading == heading })
	return strings.Fields(flagGroups[at].flags)
}

// generalName is that of a flag for both sides.
func generalName(flag string) string {
	return strings.TrimPrefix(strings.TrimPrefix(flag, "source-"), "target-")
}

// printHelp puts a command's examples first, and its flags under headings.
func printHelp(cmd *cobra.Command, _ []string) {
	out, line := cmd.OutOrStdout(), cmd.UseLine()
	if cmd.HasAvailableSubCommands() {
		line = cmd.CommandPath() + " COMMAND [flags]"
	}
	fmt.Fprintf(out, "%s.\n\nUsage:\n  %s\n", cmd.Short, line)
	if cmd.HasExample() {
		fmt.Fprintf(out, "\nExamples:\n%s\n", cmd.Example)
	}
	fmt.Fprintf(out, "\n%s\n", strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short)))
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(out, "\nCommands (each has its own --help):\n")
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				fmt.Fprintf(out, "  %-12s%s\n", sub.Name(), sub.Short)
			}
		}
	}
	groups, anyPerSide := groupFlags(cmd.Flags())
	for i, group := range groups {
		if group.HasAvailableFlags() {
			fmt.Fprintf(out, "\n%s:\n%s", flagGroups[i].heading, group.FlagUsages())
		}
	}
	if anyPerSide != "" {
		fmt.Fprintf(out, "\nA flag marked * also has a form for one side, such as --source-%s and --target-%[1]s.\n", anyPerSide)
	}
}

// groupFlags leaves out the --source- and --target- forms of a flag, marks it instead, and names one such flag.
func groupFlags(flags *pflag.FlagSet) (groups []*pflag.FlagSet, anyPerSide string) {
	for range flagGroups {
		group := pflag.NewFlagSet("", pflag.ContinueOnError)
		group.SortFlags = false
		groups = append(groups, group)
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		shown, general := *flag, generalName(flag.Name)
		if general != flag.Name && flags.Lookup(general) != nil {
			return
		}
		if flags.Lookup("source-"+flag.Name) != nil {
			shown.Usage, anyPerSide = shown.Usage+" *", cmp.Or(anyPerSide, flag.Name)
		}
		at := len(groups) - 1
		for i, group := range flagGroups {
			if names := strings.Fields(group.flags); slices.Contains(names, flag.Name) || slices.Contains(names, general) {
				at = i
			}
		}
		groups[at].AddFlag(&shown)
	})
	return groups, anyPerSide
}
