package lease_test

import (
	"context"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

// outlast takes the database away for longer than the TTL, and gives it back.
func outlast(t *testing.T, d database, begin, end func()) {
	gen := open(t, d.pool(t), lease.WithTTL(time.Second), lease.WithMaxWait(100*time.Millisecond))
	var before, after sqltype.ID
	issues := func(id *sqltype.ID) func() bool {
		return func() bool {
			*id, _ = gen.Next(t.Context())
			return *id != 0
		}
	}
	eventually(t, "it issues", issues(&before))
	begin()
	eventually(t, "the window is used up", func() bool {
		s := gen.Stats()
		return s.LeaseError != nil && s.LeaseRemaining == 0
	})
	_, err := gen.Next(t.Context())
	wantError(t, err, lease.ErrUnavailable, "until the lease is renewed")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = gen.Next(cancelled)
	wantError(t, err, context.Canceled, "until the lease is renewed")

	end()
	eventually(t, "it issues again", issues(&after))
	eventually(t, "it is healthy", func() bool { return gen.Stats().LeaseError == nil })
	if after <= before || gen.Stats().LeaseWaits < 2 || gen.Stats().LeaseFailures == 0 {
		t.Errorf("ID %d after %d, with %+v", after, before, gen.Stats())
	}
}

func TestOutage(t *testing.T) {
	t.Parallel()
	for name, state := range map[string]linkState{"reset": reset, "silent": silent} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			each(t, serverDrivers, func(t *testing.T, d database) {
				via, link := d.proxied(t)
				outlast(t, via, func() { link.set(state) }, func() { link.set(up) })
			})
		})
	}
	each(t, []string{"sqlite"}, func(t *testing.T, d database) {
		writer, err := database{d.driver, d.dsn + "?_pragma=busy_timeout(30000)"}.pool(t).Conn(t.Context())
		must(t, err)
		defer writer.Close()
		run := func(statement string) func() {
			return func() {
				_, err := writer.ExecContext(t.Context(), statement)
				must(t, err)
			}
		}
		outlast(t, d, run("BEGIN IMMEDIATE"), run("COMMIT"))
	})
}

func TestClaimSurvivesACrashWithAsynchronousCommit(t *testing.T) {
	t.Parallel()
	server := testdb.StartPostgres(t, "synchronous_commit=off", "wal_writer_delay=10s")
	d := database{"pgx", server.DSN()}
	for _, namespace := range []string{"a", "b"} {
		open(t, d.pool(t), lease.WithNamespace(namespace), lease.WithTTL(time.Hour))
		server.Restart()
		nodes, err := lease.Nodes(t.Context(), d.pool(t))
		must(t, err)
		if n := len(nodes); n == 0 || nodes[n-1].Namespace != namespace || !nodes[n-1].Held {
			t.Fatalf("the acknowledged claim in %q is lost: %+v", namespace, nodes)
		}
	}
}
