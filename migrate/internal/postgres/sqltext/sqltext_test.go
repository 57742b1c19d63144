package sqltext

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestQuotingAndEditing(t *testing.T) {
	keys := []string{"id", "Label Id"}
	move := func(schema, name string) string {
		if schema == "public" && name == "Order" {
			return "scratch"
		}
		return ""
	}
	blanks := CutAtBlanks(`NULL::uuid, '{}'::text[], ARRAY[]::uuid[], 'NULL::uuid', a[1]::uuid`)
	_, tail, _ := Cut(`CREATE INDEX "USING" ON t USING btree (f(' USING '))`, "USING")
	for _, c := range []struct{ got, want string }{
		{Ident(`a"b`), `"a""b"`},
		{Literal(`it's`), `'it''s'`},
		{Literal(`a\'`), `E'a\\'''`},
		{Dollar("x $snowkey$ y"), "$snowkey_$x $snowkey$ y$snowkey_$"},
		{Dollar("ends in $snowkey"), "$snowkey_$ends in $snowkey$snowkey_$"},
		{Display("Order"), `"Order"`},
		{Display("a b"), `"a b"`},
		{Display("order_2"), "order_2"},
		{strings.Join(blanks.Untyped, "|"), `NULL|, '{}'|, '{}'|, 'NULL::uuid', a[1]::uuid`},
		{strings.Join(blanks.Bigint, ""), `NULL::bigint, '{}'::text[], ARRAY[]::bigint[], 'NULL::uuid', a[1]::uuid`},
		{tail, ` btree (f(' USING '))`},
		{
			MoveRelations(`FROM public."Order", public.a, 'public."Order"'`, move),
			`FROM "scratch"."Order", public.a, 'public."Order"'`,
		},
		{Uncast(`(l.id = (x."Label Id")::text)`, keys), `(l.id = x."Label Id")`},
		{Uncast(`('x' = ANY ((t.id)::text[])) OR ((id)::text[] @> a)`, keys), `('x' = ANY (t.id)) OR (id @> a)`},
		{Uncast(`cardinality((id)::uuid[]), (id)::uuid AS ref`, keys), `cardinality(id), (id)::uuid AS ref`},
		{Uncast(`((id)::text IN ( SELECT 1))`, keys), `(id IN ( SELECT 1))`},
		{Uncast(`(a IS DISTINCT FROM (id)::text)`, keys), `(a IS DISTINCT FROM id)`},
		{Uncast(`SUBSTRING((id)::text FROM 1)`, keys), `SUBSTRING((id)::text FROM 1)`},
		{Uncast(`((o.id)::text = (l.id)::text)`, keys, ColumnRef{"o", "id"}), `((o.id)::text = l.id)`},
		{Uncast(`((COALESCE(a.id, id))::text = b)`, keys), `(COALESCE(a.id, id) = b)`},
		{Uncast(`((COALESCE(id, b))::text = (f(id))::text)`, keys), `((COALESCE(id, b))::text = (f(id))::text)`},
		{Uncast(`((name)::text = 'x'), (id)::text AS ref`, keys), `((name)::text = 'x'), (id)::text AS ref`},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestRenameInForeignKeyTellsChildFromParent(t *testing.T) {
	child := func(column string) string { return strings.Replace(column, "id", "id_child", 1) }
	parent := func(column string) string { return strings.Replace(column, "id", "id_parent", 1) }
	const def = `FOREIGN KEY ("a (id)", n) REFERENCES "id (x)"(id, n) ON DELETE SET NULL ("a (id)")`
	const want = `FOREIGN KEY ("a (id_child)", n) REFERENCES "id (x)"("id_parent", n) ON DELETE SET NULL ("a (id_child)")`
	if got := RenameInForeignKey(def, child, parent); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSuffixedCutsBetweenCharacters(t *testing.T) {
	got := Suffixed(strings.Repeat("한", 21), "_key")
	if want := strings.Repeat("한", 19) + "_key"; got != want || !utf8.ValidString(got) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPath(t *testing.T) {
	if got, want := Path(` billing."a.""b".Order Id `), []string{"billing", `a."b`, "Order Id"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestQuestions(t *testing.T) {
	for i, c := range []struct{ got, want bool }{
		{Mentions("SELECT * FROM Accounts;", "accounts"), true},
		{Mentions("old_accounts, accounts2", "accounts"), false},
		{Mentions("accounts_x, 'accounts'", "accounts"), true},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %v", i, c.got)
		}
	}
}
