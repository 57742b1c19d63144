package migrate_test

import (
	"fmt"
	"strings"
)

// partitionedTable adds a partitioned table that holds references. It may have a key, to which another table refers.
func (g *generator) partitionedTable() {
	t := &randomTable{name: g.pick("public.", `"Other".`) + g.name(), keyType: g.pick("uuid", "text", "uuid_key")}
	g.createPartitioned(t.name, "n int NOT NULL, id "+t.keyType, 2)
	g.add("INSERT INTO %s SELECT n, %s FROM generate_series(1, %d) n", t.name, t.value("n"), rowsEach)
	for range 1 + g.IntN(2) {
		g.partitionedReference(t)
	}
	if g.chance(3) {
		g.array(t)
	}
	if g.chance(3) {
		return
	}
	child := g.name()
	g.add("ALTER TABLE %s ADD PRIMARY KEY (id, n)", t.name)
	if g.chance(2) {
		g.createPartitioned(child, "n int NOT NULL, parent "+t.keyType, 1)
	} else {
		g.add("CREATE TABLE %s (n int, parent %s)", child, t.keyType)
	}
	g.add("INSERT INTO %s SELECT n, id FROM %s", child, t.name)
	g.add("ALTER TABLE %s ADD FOREIGN KEY (parent, n) REFERENCES %s %s", child, t.name, g.pick("", "ON DELETE CASCADE"))
	g.moving = append(g.moving, [2]string{t.name, "id"}, [2]string{child, "parent"})
}

func (g *generator) createPartitioned(name, columns string, depth int) {
	g.partition(fmt.Sprintf("CREATE TABLE %s (%s)", name, columns), name, depth)
}

// partition completes the statement that makes a table, and gives that two partitions, down to the given depth.
func (g *generator) partition(create, name string, depth int) {
	kinds := [][3]string{
		{"RANGE", "FOR VALUES FROM (MINVALUE) TO (10)", "FOR VALUES FROM (10) TO (MAXVALUE)"},
		{"LIST", "FOR VALUES IN (1, 11, 21)", "DEFAULT"},
		{"HASH", "FOR VALUES WITH (MODULUS 2, REMAINDER 0)", "FOR VALUES WITH (MODULUS 2, REMAINDER 1)"},
	}
	kind := kinds[g.IntN(len(kinds))]
	g.add("%s PARTITION BY %s (n)", create, kind[0])
	for _, bound := range kind[1:] {
		partition := g.pick("public.", `"Other".`) + g.name()
		create := strings.Join([]string{"CREATE TABLE", partition, "PARTITION OF", name, bound}, " ")
		if depth > 1 && g.chance(3) {
			g.partition(create, partition, depth-1)
		} else {
			g.add("%s", create)
		}
	}
}

func (g *generator) partitionedReference(t *randomTable) {
	parent, column := g.keyed(), g.name()
	g.add("ALTER TABLE %[1]s ADD %[2]s %[3]s; UPDATE %[1]s SET %[2]s = %[4]s",
		t.name, column, parent.keyType, parent.value("n"))
	if g.chance(2) {
		g.add("ALTER TABLE %s ADD FOREIGN KEY (%s) REFERENCES %s %s", t.name, column, parent.name,
			g.pick("", "ON DELETE CASCADE", "DEFERRABLE"))
	}
	for range g.IntN(3) {
		g.add(g.pick(
			"CREATE INDEX ON %[1]s (%[2]s)", "CREATE INDEX ON %[1]s (n DESC) INCLUDE (%[2]s) WHERE %[2]s IS NOT NULL",
			"ALTER TABLE %[1]s ADD UNIQUE NULLS NOT DISTINCT (n, %[2]s)", "ALTER TABLE %[1]s ALTER %[2]s SET NOT NULL",
			"ALTER TABLE %[1]s ADD CHECK (%[2]s IS NOT NULL OR n > 0)",
		), t.name, column)
	}
	g.moving = append(g.moving, [2]string{t.name, column})
}
