//go:build cgo

package tdstest

import (
	"database/sql"
	"maps"
	"strings"

	duckdb "github.com/duckdb/duckdb-go/v2"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// views gives the columns of each sys view, in the order that Load fills them.
var views = map[string]string{
	"schemas": "schema_id int, name sysname, principal_id int",
	"objects": "object_id int, schema_id int, name sysname, parent_object_id int, type char(2), is_ms_shipped bit",
	"tables": "object_id int, name sysname, schema_id int, temporal_type tinyint, history_table_id int, is_memory_optimized bit, is_external bit, " +
		"history_retention_period int, history_retention_period_unit_desc text, durability tinyint",
	"columns": `object_id int, column_id int, name sysname, system_type_id tinyint, user_type_id int, max_length smallint,
		precision tinyint, scale tinyint, is_nullable bit, collation_name sysname, is_identity bit, is_computed bit, is_sparse bit, is_rowguidcol bit,
		generated_always_type tinyint, is_hidden bit, xml_collection_id int, encryption_type int, is_filestream bit, is_column_set bit,
		is_masked bit, default_object_id int`,
	"types": `user_type_id int, system_type_id tinyint, schema_id int, name sysname, is_user_defined bit, is_table_type bit,
		is_assembly_type bit, max_length smallint, precision tinyint, scale tinyint, is_nullable bit`,
	"sql_modules":      "object_id int, definition text, uses_ansi_nulls bit, uses_quoted_identifier bit, is_schema_bound bit",
	"identity_columns": "object_id int, column_id int, seed_value decimal(38, 0), increment_value decimal(38, 0), is_not_for_replication bit",
	"masked_columns":   "object_id int, column_id int, masking_function text",
	"indexes": `object_id int, index_id int, name sysname, type tinyint, is_unique bit, is_primary_key bit, is_unique_constraint bit,
		is_hypothetical bit, has_filter bit, filter_definition text, is_disabled bit,
		fill_factor tinyint, is_padded bit, ignore_dup_key bit, allow_row_locks bit, allow_page_locks bit, auto_created bit, data_space_id int`,
	"index_columns": "object_id int, index_id int, index_column_id int, column_id int, key_ordinal tinyint, is_descending_key bit, is_included_column bit",
	"foreign_keys": `object_id int, name sysname, parent_object_id int, referenced_object_id int, delete_referential_action_desc text,
		update_referential_action_desc text, is_system_named bit, is_not_trusted bit, is_disabled bit, is_not_for_replication bit`,
	"foreign_key_columns": `constraint_object_id int, constraint_column_id int, parent_object_id int, parent_column_id int,
		referenced_object_id int, referenced_column_id int`,
	"security_policies":     "object_id int, is_enabled bit, is_schema_bound bit, is_not_for_replication bit",
	"security_predicates":   "object_id int, target_object_id int, predicate_type int, security_predicate_id int, predicate_definition text, operation_desc text",
	"database_permissions":  "class tinyint, major_id int, minor_id int, grantee_principal_id int, permission_name text, state text",
	"database_principals":   "principal_id int, name sysname, type text, default_schema_name sysname, authentication_type int, owning_principal_id int, sid text",
	"database_role_members": "role_principal_id int, member_principal_id int",
}

// rowStoreViews are those that a Warehouse lacks, or is not known to have.
var rowStoreViews = map[string]string{
	"computed_columns":    "object_id int, column_id int, definition text, is_persisted bit",
	"default_constraints": "object_id int, name sysname, parent_object_id int, parent_column_id int, definition text, is_system_named bit",
	"check_constraints": `object_id int, name sysname, parent_object_id int, parent_column_id int, definition text, is_system_named bit,
		is_not_trusted bit, is_disabled bit, is_not_for_replication bit`,
	"key_constraints":     "object_id int, name sysname, parent_object_id int, unique_index_id int, is_system_named bit, type char(2)",
	"extended_properties": "class tinyint, major_id int, minor_id int, name sysname, value text",
	"triggers":            "object_id int, name sysname, parent_class tinyint, parent_id int, is_disabled bit, is_ms_shipped bit",
	"sequences": `object_id int, name sysname, schema_id int, user_type_id int, precision tinyint, start_value decimal(38, 0), increment decimal(38, 0),
		minimum_value decimal(38, 0), maximum_value decimal(38, 0), is_cycling bit, is_cached bit, cache_size int`,
	"synonyms":     "object_id int, name sysname, schema_id int, base_object_name text",
	"table_types":  "user_type_id int, name sysname, schema_id int, type_table_object_id int, is_memory_optimized bit",
	"xml_indexes":  "object_id int, index_id int, name sysname, using_xml_index_id int, secondary_type_desc text, xml_index_type tinyint",
	"hash_indexes": "object_id int, index_id int, name sysname, bucket_count int",
}

// typeCodes ends with one that no server has.
const typeCodes = `ENUM('AF', 'C', 'D', 'EC', 'ET', 'F', 'FN', 'FS', 'FT', 'IF', 'IT', 'P', 'PC', 'PG', 'PK', 'R', 'RF', 'S',
	'SN', 'SO', 'SP', 'SQ', 'TA', 'TF', 'TR', 'TT', 'U', 'UQ', 'V', 'X', 'ZZ')`

func (s *Server) views() map[string]string {
	all := maps.Clone(views)
	maps.Copy(all, featureViews)
	if !s.warehouse {
		maps.Copy(all, rowStoreFeatureViews)
		maps.Copy(all, rowStoreViews)
		all["index_columns"] += ", column_store_order_ordinal tinyint, partition_ordinal tinyint"
	} else {
		all["index_columns"] += ", data_clustering_ordinal tinyint"
	}
	return all
}

// DuckDB's settings. On tables this small, planning and large blocks cost more than they save.
const (
	confined = "?autoinstall_known_extensions=false&autoload_known_extensions=false&enable_external_access=false&threads=1"
	cheap    = "&checkpoint_threshold=1GB&default_block_size=16384&disabled_optimizers=statistics_propagation,compressed_materialization," +
		"common_subplan,join_order,build_side_probe_side,join_filter_pushdown,late_materialization,column_lifetime,expression_rewriter," +
		"common_subexpressions,reorder_filter,filter_pullup"
)

func (s *Server) openCatalog() error {
	connector, err := duckdb.NewConnector(confined+cheap, nil)
	if err != nil {
		return err
	}
	s.db = sql.OpenDB(connector)
	s.t.Cleanup(func() { _ = s.db.Close() })

	sysname := " VARCHAR"
	if s.config.casing() == schema.IgnoreCase {
		sysname += " COLLATE NOCASE"
	}
	spell := strings.NewReplacer(" sysname", sysname, " bit", " BOOLEAN", " tinyint", " UTINYINT", " char(2)", " "+typeCodes)
	script := []string{"BEGIN", "CREATE SCHEMA sys"}
	for name, columns := range s.views() {
		script = append(script, "CREATE TABLE sys."+name+" ("+spell.Replace(columns)+")")
	}
	_, err = s.db.Exec(strings.Join(append(script, s.macros(), "COMMIT"), ";\n"))
	return err
}
