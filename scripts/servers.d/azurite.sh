# shellcheck shell=bash disable=SC2034,SC2154 # scripts/servers shares its variables.

# All its data is in memory.
stop_signal=KILL

# Later versions bring telemetry, and take longer to install.
provide() { from_npm azurite@3.33.0; }

# The password is in hex, which is also Base64, as a key must be.
serve() {
  AZURITE_ACCOUNTS=testaccount:$password exec node "$prefix/node_modules/azurite/dist/src/blob/main.js" \
    --blobHost 127.0.0.1 --blobPort "$port" --inMemoryPersistence --silent
}

ready() { grep -q "successfully listens" "$state/azurite.log"; }

url() { echo "http://testaccount:$password@127.0.0.1:$port/testaccount"; }
