package lease_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
)

// Tables written by the first release must open in every later one, and their
// rows must mean what they meant. So the dumps are never regenerated.
func TestFormat1Opens(t *testing.T) {
	t.Parallel()
	sonyflake, err := core.ParseLayout("sonyflake")
	must(t, err)
	each(t, allDrivers, func(t *testing.T, d database) {
		dump, err := os.ReadFile("testdata/format1." + d.dialect() + ".sql")
		must(t, err)
		d.exec(t, strings.Split(string(dump), ";\n\n")...)
		db := d.pool(t)

		nodes, err := lease.Nodes(t.Context(), db)
		must(t, err)
		until := time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)
		held := lease.Node{Namespace: "orders", Node: 10, Holder: "held-until-2100", Held: true, Until: until}
		if len(nodes) != 4 || nodes[1] != held {
			t.Errorf("got %+v", nodes)
		}
		if node := open(t, db, lease.WithHolder("web-1")).Stats().Node; node != 449 {
			t.Errorf("got node %d, want the holder's former one", node)
		}
		orders := []lease.Option{lease.WithNamespace("orders"), lease.WithLayout(sonyflake), lease.WithNodeRange(10, 12)}
		if node := sonyflake.Decode(next(t, open(t, db, orders...))).Node; node != 12 {
			t.Errorf("got node %d, want the crashed holder's", node)
		}
		refused(t, db, lease.ErrNoFreeNode, "nodes 10 to 12", orders...)
	})
}

// The fixture is a fence that another primary stored, with a horizon of an hour.
func TestFenceFormat1Opens(t *testing.T) {
	t.Parallel()
	each(t, serverDrivers, func(t *testing.T, d database) {
		for _, file := range []string{"format1." + d.dialect() + ".sql", "fence1.sql"} {
			dump, err := os.ReadFile("testdata/" + file)
			must(t, err)
			d.exec(t, strings.Split(string(dump), ";\n\n")...)
		}
		db := d.pool(t)
		if nodes, err := lease.Nodes(t.Context(), db); err != nil || len(nodes) != 4 {
			t.Errorf("the fence is listed as a node: %+v, %v", nodes, err)
		}
		horizon := time.Now().Add(time.Hour - time.Second)
		wantAbove(t, "the first holder on this primary", next(t, open(t, db)), horizon)
	})
}
