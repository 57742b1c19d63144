package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
)

var (
	serverVersion = kind{"server_version", "Upgrade to MySQL 8.4 or MariaDB 10.11, or a later release."}
	serverSetting = kind{"server_setting", "Change it for the duration, and have the application connect again."}
	longName      = kind{"long_schema_name", "Move the tables to a database with a name of at most 57 characters."}
)

func (s *survey) refuseSetting(name, problem string) {
	s.block(serverSetting, name+"="+s.settings[name], problem)
}

// checkServer refuses the settings under which the two shapes, or a replica's, could come to differ.
func (s *survey) checkServer(ctx context.Context) (err error) {
	if s.settings, err = catalog.Settings(ctx, s.conn); err != nil {
		return fmt.Errorf("read the server's settings: %w", err)
	}
	for _, unsafe := range []struct{ name, value, problem string }{
		{"read_only", "ON", "suggests a replica: connect to the primary"},
		{"innodb_native_foreign_keys", "OFF", "makes REPLACE and UPDATE IGNORE cascade wrongly: start the server with it ON"},
		{"innodb_snapshot_isolation", "ON", "would fail transactions that read newer pairs of the map: set it OFF"},
		{"wsrep_on", "ON", "means Galera, whose nodes do not share the locks on which the triggers rely"},
	} {
		if s.settings[unsafe.name] == unsafe.value {
			s.refuseSetting(unsafe.name, unsafe.problem)
		}
	}
	if s.settings["group_replication_group_name"] != "" {
		s.refuseSetting("group_replication_group_name", "means Group Replication, with which the migration was never tried")
	}
	if s.settings["log_bin"] != "ON" {
		return nil
	}
	if s.settings["binlog_format"] != "ROW" {
		s.refuseSetting("binlog_format", "would let a replica's triggers make other IDs: set it to ROW")
	}
	return s.checkBinaryLog(ctx)
}

func (s *survey) checkVersion() (ok bool) {
	var major, minor int
	_, _ = fmt.Sscanf(s.conn.Version, "%d.%d", &major, &minor) // A version that cannot be read counts as too old.
	oldest := []int{8, 4}
	if s.conn.MariaDB {
		oldest = []int{10, 11}
	}
	if ok = slices.Compare([]int{major, minor}, oldest) >= 0; !ok {
		s.block(serverVersion, "version "+s.conn.Version, "is older than any that the migration was made for")
	}
	return ok
}

// checkBinaryLog refuses a filter, which would keep one of the two databases from the replicas.
func (s *survey) checkBinaryLog(ctx context.Context) error {
	var file, position, only, ignored, executed string
	query, dest := "SHOW BINARY LOG STATUS", []any{&file, &position, &only, &ignored, &executed}
	if s.conn.MariaDB {
		query, dest = "SHOW BINLOG STATUS", dest[:4]
	}
	err := s.conn.Scan(ctx, query, dest...)
	if conn.HasNumber(err, conn.NeedsPrivilege) {
		s.block(missingPrivilege, "the account", "lacks REPLICATION CLIENT on *.*, to check the binary log's filters")
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the binary log's filters: %w", err)
	}
	for _, database := range []string{s.conn.Database, s.conn.BigintDatabase()} {
		isIn := func(list string) bool { return slices.Contains(strings.Split(list, ","), database) }
		if only != "" && !isIn(only) || isIn(ignored) {
			s.block(serverSetting, "the binary log's filter", "keeps "+database+" from the replicas: log both databases")
		}
	}
	return nil
}

// checkBigintDatabase refuses to build in a database that holds anything.
// An empty one may have been made for the purpose.
func (s *survey) checkBigintDatabase(ctx context.Context) error {
	name := s.conn.BigintDatabase()
	if utf8.RuneCountInString(name) > 64 {
		s.block(longName, "database "+s.conn.Database, "has a name that leaves no room for _bigint")
		return nil
	}
	tables, err := catalog.List(ctx, s.conn, name)
	if len(tables) > 0 {
		s.block(nameTaken, "database "+name, "holds "+tables[0].Name+", and the migration needs its name for the twins")
	}
	return err
}
