package survey

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

var (
	serverVersion = kind{"server_version", "Upgrade to MySQL 8.4 or MariaDB 10.11, or a later release."}
	serverSetting = kind{"server_setting", "Change it for the duration, and have the application connect again."}
	longName      = kind{"long_schema_name", "Move the tables to a database with a name of at most 57 characters."}
)

// checkServer refuses the settings under which the two shapes, or a replica's, could come to differ.
func (s *survey) checkServer(ctx context.Context) error {
	if !s.checkVersion() {
		return nil
	}
	settings, err := catalog.Settings(ctx, s.conn)
	if err != nil {
		return fmt.Errorf("read the server's settings: %w", err)
	}
	refuse := func(name, problem string) {
		s.block(serverSetting, name+"="+settings[name], problem)
	}
	if settings["read_only"] != "OFF" {
		refuse("read_only", "suggests a replica: connect to the primary")
	}
	if settings["log_bin"] == "ON" && settings["binlog_format"] != "ROW" {
		refuse("binlog_format", "would let a replica's triggers make other IDs: set it to ROW")
	}
	if settings["innodb_native_foreign_keys"] == "OFF" {
		refuse("innodb_native_foreign_keys", "makes REPLACE and UPDATE IGNORE cascade wrongly: start the server with it ON")
	}
	if settings["innodb_snapshot_isolation"] == "ON" {
		refuse("innodb_snapshot_isolation", "would fail transactions that read newer pairs of the map: set it OFF")
	}
	if settings["wsrep_on"] == "ON" {
		refuse("wsrep_on", "means Galera, whose nodes do not share the locks on which the triggers rely")
	}
	if settings["group_replication_group_name"] != "" {
		refuse("group_replication_group_name", "means Group Replication, with which the migration has never been tried")
	}
	if s.purpose == Online && slices.ContainsFunc(s.Plan.Tables, func(t *model.Table) bool { return t.Counter() != nil }) {
		isOdd := func(name string) bool {
			n, _ := strconv.Atoi(settings[name])
			return n%2 == 1
		}
		if isOdd("auto_increment_increment") {
			refuse("auto_increment_increment", "would give both applications the same AUTO_INCREMENT numbers: set it to 2")
		}
		if !isOdd("auto_increment_offset") {
			refuse("auto_increment_offset", "would give the old application the new one's even numbers: set it to 1")
		}
	}
	if settings["log_bin"] != "ON" {
		return nil
	}
	s.needsSuper = settings["log_bin_trust_function_creators"] != "ON"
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

// checkBigintDatabase refuses to build in a database that holds anything. An empty one may have been made for the purpose.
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
