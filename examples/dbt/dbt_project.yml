# A change in review: stg_orders now takes discounts off. prod/ has production's manifest, and target/ the
# change's, both cut down to what sqlparity reads. cafe.duckdb has the tables of both.
name: cafe
profile: cafe
flags:
  send_anonymous_usage_stats: false
models:
  cafe:
    +materialized: table
