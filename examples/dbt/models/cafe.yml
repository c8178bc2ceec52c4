models:
  - name: stg_orders
    columns: [{name: id, data_tests: [unique]}]
  - name: daily_revenue
    config: {tags: [finance]}
    columns: [{name: day, data_tests: [unique]}]
  - name: daily_orders
    columns: [{name: day, data_tests: [unique]}]
exposures:
  - {name: takings, type: dashboard, owner: {name: Finance}, depends_on: ["ref('daily_revenue')"]}
  - {name: staffing, type: dashboard, owner: {name: Operations}, depends_on: ["ref('daily_orders')"]}
