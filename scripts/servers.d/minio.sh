# shellcheck shell=bash disable=SC2034,SC2154 # scripts/servers shares its variables.

# The data is thrown away, so nothing needs to be flushed.
stop_signal=KILL

provide() { command -v curl >/dev/null && from_conda minio-server --no-deps; }

# The region is odd on purpose: a client must follow the bucket's. It looks for no update.
serve() {
  MINIO_ROOT_USER=sqlparity_admin MINIO_ROOT_PASSWORD=$password MINIO_SITE_REGION=eu-north-1 MINIO_BROWSER=off MINIO_UPDATE=off \
    exec "$prefix/bin/minio" server --quiet --address "127.0.0.1:$port" --certs-dir certs data
}

ready() { curl -sf --noproxy '*' "http://127.0.0.1:$port/minio/health/cluster"; }

url() { echo "http://sqlparity_admin:$password@127.0.0.1:$port"; }
