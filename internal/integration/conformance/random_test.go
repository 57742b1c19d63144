package conformance_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// The seeds take the key types in turn. Run more with -seeds, and one again with -from-seed N -seeds 1.
func TestRandomSchemas(t *testing.T) {
	onEachBackend(t, func(t *testing.T, open opener) {
		for seed := *fromSeed; seed < *fromSeed+*seeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				db := newDatabase(t, open, setup{schema: randomSchema(t, seed), seed: seed, writerCount: 2, rows: 8})
				// The throttle cuts even these few rows into batches, between which the writers take their turns.
				db.goThroughEveryPhase(400, func() { db.write(12) }, func(migrate.Progress) { db.write(1) })
				db.checkRows(newShape)
				db.checkLegacy()
			})
		}
	})
}

// inventor makes a random schema.
type inventor struct {
	*schema
	random *rand.Rand
}

func randomSchema(t *testing.T, seed int) *schema {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	in := inventor{&schema{}, random}
	if random.IntN(2) == 0 {
		in.add("kept").withID(pick(random, staying, number))
	}
	first := len(in.tables)
	in.add("t0").withID(migrating)
	for i := range 1 + random.IntN(3) {
		in.addTable(fmt.Sprint("t", i+1))
	}
	// These links may lead to any table, which makes self references and cycles.
	for i := range 1 + random.IntN(3) {
		pick(random, in.tables[first:]...).refer(fmt.Sprint("x", i), pick(random, in.tables...), in.link(true))
	}
	if random.IntN(2) == 0 {
		pick(random, in.tables[first:]...).refer("loose", in.tables[first], link{loose: true, nullable: true})
	}
	t.Log(strings.Join(in.definitions(map[kind]string{
		migrating: "uuid", staying: "text", number: "int", counter: "serial", created: "time", updated: "time",
	}), ";\n"))
	return in.schema
}

func (in inventor) link(nullable bool) link {
	actions := []action{cascade, cascade, cascade, restrict, noAction}
	if nullable {
		actions = append(actions, setNull, setNull)
	}
	l := link{
		onDelete: pick(in.random, actions...), onUpdate: pick(in.random, actions...),
		nullable: nullable, unique: nullable && in.random.IntN(5) == 0,
	}
	l.checked = l.onDelete != setNull && l.onUpdate == restrict
	return l
}

func (in inventor) addTable(name string) {
	parent := pick(in.random, in.tables...)
	// An index has room for only so many long keys.
	narrow := filter(in.tables, func(t *table) bool { return len(t.primary) == 1 && !t.hasID(staying) })
	a, b := pick(in.random, narrow...), pick(in.random, narrow...)
	switch t := in.add(name); in.random.IntN(6) {
	case 0: // a join table
		t.under("a", a, in.link(false)).under("b", b, in.link(false))
	case 1: // a shared primary key
		t.under("a", a, in.link(false))
	case 2: // a composite key
		t.under("a", a, in.link(false)).withID(pick(in.random, migrating, number))
	case 3: // an integer key
		t.withID(pick(in.random, counter, number)).refer("a", parent, in.link(in.random.IntN(2) == 0))
	default:
		t.withID(migrating).refer("a", parent, in.link(in.random.IntN(2) == 0))
	}
}
