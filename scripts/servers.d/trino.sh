# shellcheck shell=bash disable=SC2034,SC2154 # scripts/servers shares its variables.

# All its data is in memory.
stop_signal=KILL

# With workers, of up to 6 GB each, it is a cluster for the benchmark.
workers=${SQLPARITY_TRINO_WORKERS:-0}

provide() { command -v curl >/dev/null && from_conda trino-server=434; }

# The user sqlparity_admin may do anything, and any other may only read. Rules single out a few tables by name.
write_rules() {
  printf 'access-control.name=file\nsecurity.config-file=etc/rules.json\n' >etc/access-control.properties
  cat >etc/rules.json <<'RULES'
{
  "catalogs": [{"user": "sqlparity_admin", "allow": "all"}, {"allow": "read-only"}],
  "tables": [
    {"user": "sqlparity_admin", "privileges": ["SELECT", "INSERT", "UPDATE", "DELETE", "OWNERSHIP", "GRANT_SELECT"]},
    {"table": "guarded", "privileges": ["SELECT"], "columns": [{"name": "secret", "allow": false}]},
    {"table": "masked", "privileges": ["SELECT"], "columns": [{"name": "secret", "mask": "'x'"}]},
    {"table": "filtered", "privileges": ["SELECT"], "filter": "id > 1"},
    {"privileges": ["SELECT"]}
  ]
}
RULES
}

# The tests are many small statements, so the JVM and the planner are spared what pays only on large ones.
# The zone is odd on purpose: a session must pin its own.
serve() {
  local home=$prefix/opt/trino-server catalog
  mkdir -p etc/catalog plugin
  ln -s "$home"/plugin/{memory,tpch} plugin
  echo connector.name=tpch >etc/catalog/tpch.properties
  for catalog in memory other; do
    printf 'connector.name=memory\nmemory.max-data-per-node=512MB\nmemory.splits-per-node=2\n' >"etc/catalog/$catalog.properties"
  done
  # It is slow to start, and only a thorough run needs a connector that can change rows.
  if [[ -n ${SQLPARITY_TEST_THOROUGH:-} ]]; then
    ln -s "$home"/plugin/iceberg plugin
    printf 'connector.name=iceberg\niceberg.catalog.type=TESTING_FILE_METASTORE\nhive.metastore.catalog.dir=file://%s/iceberg\n' "$dir" >etc/catalog/iceberg.properties
  fi
  write_rules
  { configure && echo web-ui.enabled=false; } >etc/config.properties
  if ((workers > 0)); then serve_cluster; fi
  cat >>etc/config.properties <<CONFIG
task.concurrency=1
task.info-update-interval=10s
enable-dynamic-filtering=false
enable-stats-calculator=false
scale-writers=false
redistribute-writes=false
query.min-expire-age=30s
CONFIG
  node config "$port" -Xms2G -Xmx2G -Xmn1G -XX:+UseSerialGC -XX:TieredStopAtLevel=1
}

configure() {
  cat <<CONFIG
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:$port
CONFIG
}

# node CONFIG PORT JAVA_OPTION...
node() {
  exec "$prefix/lib/jvm/bin/java" "${@:3}" -XX:MetaspaceSize=512M -XX:+ExitOnOutOfMemoryError \
    -XX:ReservedCodeCacheSize=256M -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote \
    -Djdk.attach.allowAttachSelf=true -Djava.io.tmpdir="$dir" -Dfile.encoding=UTF-8 -Duser.timezone=Asia/Kathmandu \
    -Dconfig="etc/$1.properties" -Dhttp-server.http.port="$2" -cp "$home/lib/*" io.trino.server.TrinoServer
}

# The workers share the coordinator's process group, and so end with it.
serve_cluster() {
  local n
  { configure && printf 'coordinator=false\nquery.max-memory-per-node=4GB\nmemory.heap-headroom-per-node=1500MB\n'; } >etc/worker.properties
  printf 'node-scheduler.include-coordinator=false\nquery-manager.required-workers=%d\n' "$workers" >>etc/config.properties
  set +m
  for ((n = 1; n <= workers; n++)); do
    node worker "$(cd "$OLDPWD" && go run scripts/freeport.go)" -Xmx6G -XX:+UseG1GC -Dnode.id="worker$n" &
  done
  node config "$port" -Xmx2G -XX:+UseSerialGC -XX:TieredStopAtLevel=1
}

# It takes statements some seconds before it has a node to read a table on.
ready() {
  local page next='"nextUri":"([^"]+)"' ask=(curl -sf --noproxy '*' -H 'X-Trino-User: probe')
  page=$("${ask[@]}" -d 'SELECT max(name) FROM tpch.tiny.region' "http://127.0.0.1:$port/v1/statement")
  while [[ $page =~ $next ]]; do page=$("${ask[@]}" "${BASH_REMATCH[1]}"); done
  [[ $page == *'"stats":{"state":"FINISHED"'* ]]
}

url() { echo "trino://sqlparity_admin@127.0.0.1:$port/memory"; }
