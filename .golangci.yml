version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way; docs/architecture.md draws the layers.
    depguard:
      rules:
        support:
          list-mode: lax
          files: ["**/internal/{config,connect,fault,fileio,location,option}/**", "!$test"]
          allow:
            - github.com/sqlparity/sqlparity/internal/connect
            - github.com/sqlparity/sqlparity/internal/fault
            - github.com/sqlparity/sqlparity/internal/fileio
            - github.com/sqlparity/sqlparity/internal/location
            - github.com/sqlparity/sqlparity/internal/option
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/
              desc: support packages know neither schemas nor rows
        schemas:
          list-mode: lax
          files: ["**/internal/schema/**", "!$test"]
          allow:
            - github.com/sqlparity/sqlparity/internal/connect
            - github.com/sqlparity/sqlparity/internal/fault
            - github.com/sqlparity/sqlparity/internal/fileio
            - github.com/sqlparity/sqlparity/internal/location
            - github.com/sqlparity/sqlparity/internal/option
            - github.com/sqlparity/sqlparity/internal/schema/
            - github.com/sqlparity/sqlparity/internal/schema$
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/
              desc: schemas import only support packages
        schema-stages:
          files: ["**/internal/schema/**", "!**/internal/schema/{source,drift}/**", "!$test"]
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/schema/source
              desc: a stage works on the model, and reads no side
            - pkg: github.com/sqlparity/sqlparity/internal/connect
              desc: a stage works on the model, and reads no side
        rows:
          list-mode: lax
          # SQL Server's engine shares the T-SQL lexer and the table of platforms, of which a copy would drift.
          files: ["**/internal/rows/**", "!**/internal/rows/engine/sqlserver/*.go", "!$test"]
          allow:
            - github.com/sqlparity/sqlparity/internal/connect
            - github.com/sqlparity/sqlparity/internal/fault
            - github.com/sqlparity/sqlparity/internal/fileio
            - github.com/sqlparity/sqlparity/internal/location
            - github.com/sqlparity/sqlparity/internal/option
            - github.com/sqlparity/sqlparity/internal/rows
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/
              desc: rows import only support packages
        sqlserver:
          list-mode: lax
          files: ["**/internal/rows/engine/sqlserver/*.go", "!$test"]
          allow:
            - github.com/sqlparity/sqlparity/internal/connect
            - github.com/sqlparity/sqlparity/internal/rows
            - github.com/sqlparity/sqlparity/internal/schema$
            - github.com/sqlparity/sqlparity/internal/schema/tsql
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/
              desc: of schema compare, it uses only the model and the lexer
        engines:
          list-mode: lax
          files: ["**/internal/rows/**", "!**/internal/rows/compare/*.go", "!**/internal/rows/engine/duckdb/**", "!$test"]
          allow:
            - github.com/sqlparity/sqlparity/internal/rows/engine/duckdb/typename
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/rows/engine/
              desc: shared code asks an engine through an interface, and no engine uses another
        workspace:
          files: ["**/internal/{workspace,project}/**", "!$test"]
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/tablediff
              desc: use cases call the workspace, not the reverse
            - pkg: github.com/sqlparity/sqlparity/internal/schemadiff
              desc: use cases call the workspace, not the reverse
            - pkg: github.com/sqlparity/sqlparity/internal/doctor
              desc: use cases call the workspace, not the reverse
        use-cases:
          files: ["**/internal/{workspace,project,tablediff,schemadiff,doctor,starter,demo}/**", "!$test"]
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/report
              desc: results are returned, and the root package renders them
        below-the-root:
          files: ["**/internal/**", "!**/internal/{cli,server}/**", "!$test"]
          deny:
            - pkg: github.com/sqlparity/sqlparity$
              desc: only front ends import the root package, or a front end
            - pkg: github.com/sqlparity/sqlparity/internal/cli
              desc: only front ends import the root package, or a front end
            - pkg: github.com/sqlparity/sqlparity/internal/server
              desc: only front ends import the root package, or a front end
        front-ends:
          files: ["**/internal/{cli,server}/**", "!$test"]
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/tablediff
              desc: a front end runs a use case through the root package
            - pkg: github.com/sqlparity/sqlparity/internal/project$
              desc: a front end runs a use case through the root package
            - pkg: github.com/sqlparity/sqlparity/internal/doctor
              desc: a front end runs a use case through the root package
            - pkg: github.com/sqlparity/sqlparity/internal/rows/compare
              desc: a front end runs a use case through the root package
        testkit:
          files: ["**/internal/testkit/**", "!$test"]
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/tablediff
              desc: fixtures import no use case
            - pkg: github.com/sqlparity/sqlparity/internal/schemadiff
              desc: fixtures import no use case
            - pkg: github.com/sqlparity/sqlparity/internal/doctor
              desc: fixtures import no use case
        simulator:
          files: ["**/internal/testkit/simulator/*.go", "!$test"]
          deny:
            - pkg: github.com/sqlparity/sqlparity/
              desc: the simulator is a second opinion, and shares no code with the product
        product:
          files: ["$all", "!**/internal/testkit/**", "!**/cmd/bench/**", "!$test"]
          deny:
            - pkg: github.com/sqlparity/sqlparity/internal/testkit
              desc: only tests import a test helper
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The suite is tests, which drive the whole product, in files that other packages' tests can import.
      - path: internal/testkit/enginetest/
        linters: [thelper]
      - path: _test\.go
        text: "^stringsbuilder:"
      # refuseIf does not return when it refuses.
      - path: internal/testkit/simulator/
        text: "^SA5011"

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/sqlparity/sqlparity

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
