cafe:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: cafe.duckdb
      schema: "{{ env_var('CAFE_SCHEMA', 'dev') }}"
    prod:
      type: duckdb
      path: cafe.duckdb
      schema: prod
