package fault

// State is the short, stable name of a kind of failure. Programs branch on it.
type State string

// States that any command can end in.
const (
	Usage            State = "usage"
	Cancelled        State = "cancelled"
	Internal         State = "internal_error"
	OutputUnwritable State = "output_unwritable"
	ConfigInvalid    State = "config_invalid"
	SideInvalid      State = "side_invalid"
)

// States of a schema comparison.
const (
	// SnapshotMissing is a folder that is not there. The name is the one coop's users know.
	SnapshotMissing    State = "snapshot_missing"
	SnapshotIncomplete State = "snapshot_incomplete"
	OutputNotSnapshot  State = "output_not_snapshot"
)

// States of a connection to a server.
const (
	ConnectionFailed  State = "connection_failed"
	QueryFailed       State = "query_failed"
	AzUnavailable     State = "az_unavailable"
	FabricForbidden   State = "fabric_forbidden"
	WorkspaceNotFound State = "workspace_not_found"
	WarehouseNotFound State = "warehouse_not_found"
)
