version: "2"

run:
  build-tags: [entclients, outside]
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
        - (github.com/jackc/pgx/v5.Tx).Rollback
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|log\.(Print|Fatal|Panic).*|os\.(Exit|Stdout|Stderr))$
          msg: a library never prints or exits
    lll:
      line-length: 120
    nolintlint:
      require-explanation: true
      require-specific: true

    # What each package may import. A trailing $ allows that one package and
    # none below it.
    depguard:
      rules:
        sqltype-and-layout:
          list-mode: strict
          files: ["${base-path}/{sqltype,internal/layout}/**", "!$test"]
          allow: [$gostd]
        engine:
          list-mode: strict
          files: ["${base-path}/internal/engine/**", "!$test"]
          allow:
            - $gostd
            - github.com/snowkey-go/snowkey/internal/layout$
            - github.com/snowkey-go/snowkey/sqltype$
        core:
          list-mode: strict
          files: ["${base-path}/core/**", "!$test"]
          allow:
            - $gostd
            - github.com/snowkey-go/snowkey/internal/engine$
            - github.com/snowkey-go/snowkey/internal/layout$
            - github.com/snowkey-go/snowkey/sqltype$
        opaque:
          list-mode: strict
          files: ["${base-path}/opaque/**", "!$test"]
          allow:
            - $gostd
            - github.com/snowkey-go/snowkey/sqltype$
        bridge:
          list-mode: strict
          files: ["${base-path}/bridge/**", "!$test"]
          allow:
            - $gostd
            - github.com/snowkey-go/snowkey/bridge/internal/
            - github.com/snowkey-go/snowkey/internal/convention$
            - github.com/snowkey-go/snowkey/internal/pool$
            - github.com/snowkey-go/snowkey/opaque$
            - github.com/snowkey-go/snowkey/sqltype$
        lease:
          list-mode: strict
          files: ["${base-path}/lease/**", "!$test"]
          allow:
            - $gostd
            - github.com/snowkey-go/snowkey/core$
            - github.com/snowkey-go/snowkey/internal/engine$
            - github.com/snowkey-go/snowkey/internal/layout$
            - github.com/snowkey-go/snowkey/internal/convention$
            - github.com/snowkey-go/snowkey/internal/pool$
            - github.com/snowkey-go/snowkey/lease/internal/
            - github.com/snowkey-go/snowkey/sqltype$
        gormplugin:
          list-mode: strict
          files: ["${base-path}/gormplugin/**", "!$test"]
          allow:
            - $gostd
            - github.com/snowkey-go/snowkey/internal/convention$
            - github.com/snowkey-go/snowkey/opaque$
            - github.com/snowkey-go/snowkey/sqltype$
            - gorm.io/gorm
        convention:
          list-mode: strict
          files: ["${base-path}/internal/convention/**"]
          allow: [$gostd]
        entmixin:
          list-mode: strict
          files: ["${base-path}/entmixin/**", "!$test"]
          allow:
            - $gostd
            - ariga.io/atlas/sql/schema$ # ent's diff hooks take its types
            - entgo.io/ent
            - github.com/snowkey-go/snowkey/internal/convention$
            - github.com/snowkey-go/snowkey/opaque$
            - github.com/snowkey-go/snowkey/sqltype$
        migrate:
          list-mode: strict
          files: ["${base-path}/migrate/**", "!${base-path}/migrate/{mysqlmigrate,internal/mysql}/**", "!$test"]
          allow:
            - $gostd
            - github.com/jackc/pgerrcode$
            - github.com/jackc/pgx/v5
            - github.com/snowkey-go/snowkey/core$
            - github.com/snowkey-go/snowkey/internal/convention$
            - github.com/snowkey-go/snowkey/lease$
            - github.com/snowkey-go/snowkey/migrate/internal/
            - github.com/snowkey-go/snowkey/sqltype$
        mysqlmigrate:
          list-mode: strict
          files: ["${base-path}/migrate/{mysqlmigrate,internal/mysql}/**", "!$test"]
          allow:
            - $gostd
            - github.com/go-sql-driver/mysql$
            - github.com/snowkey-go/snowkey/internal/convention$
            - github.com/snowkey-go/snowkey/internal/mysqldsn$
            - github.com/snowkey-go/snowkey/internal/shell$
            - github.com/snowkey-go/snowkey/lease$
            - github.com/snowkey-go/snowkey/migrate$
            - github.com/snowkey-go/snowkey/migrate/internal/mysql
            - github.com/snowkey-go/snowkey/migrate/internal/run$
            - github.com/snowkey-go/snowkey/sqltype$
        # A user's `go mod tidy` loads the tests of each package that they import.
        public-packages-and-their-tests:
          list-mode: lax
          files:
            - "${base-path}/{sqltype,opaque,bridge,core,lease,gormplugin,entmixin,migrate}/**"
            - "!${base-path}/migrate/{mysqlmigrate,internal/mysql}/**"
          deny:
            - {pkg: github.com/go-sql-driver, desc: &integration tests that need it go in internal/integration}
            - {pkg: github.com/lib/pq, desc: *integration}
            - {pkg: github.com/libtnb/sqlite, desc: *integration}
            - {pkg: github.com/snowkey-go/snowkey/internal/dsn, desc: *integration}
            - {pkg: github.com/snowkey-go/snowkey/internal/integration, desc: *integration}
            - {pkg: github.com/snowkey-go/snowkey/internal/testdb, desc: *integration}
            - {pkg: github.com/testcontainers, desc: *integration}
            - {pkg: gorm.io/driver, desc: *integration}
            - {pkg: modernc.org/sqlite, desc: *integration}
            - {pkg: pgregory.net/rapid, desc: *integration}
        ent-only-in-entmixin:
          list-mode: lax
          files: ["${base-path}/{sqltype,opaque,bridge,core,lease,gormplugin,migrate}/**"]
          deny: [{pkg: entgo.io, desc: *integration}]
        gorm-only-in-gormplugin:
          list-mode: lax
          files: ["${base-path}/{sqltype,opaque,bridge,core,lease,entmixin,migrate}/**"]
          deny: [{pkg: gorm.io/gorm, desc: *integration}]
        pgx-only-in-migrate:
          list-mode: lax
          files: ["${base-path}/{sqltype,opaque,bridge,core,lease,gormplugin,entmixin}/**"]
          deny: [{pkg: github.com/jackc, desc: *integration}]

  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: ^(cmd|examples|internal/(api|testdb|bench))/|_test\.go$
      # The methods of a test's ent schemas are named by ent.
      - linters: [revive]
        path: ^internal/integration/.*/schema/
        text: "^exported:"
      # Every test there uses the same few fixtures and checks.
      - linters: [revive, staticcheck]
        path: ^internal/neighbours/.*_test\.go$
        text: dot imports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
