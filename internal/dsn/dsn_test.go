package dsn

import (
	"strings"
	"testing"
)

func TestKinds(t *testing.T) {
	for text, want := range map[string]kind{
		"postgres://u:p@h/d": postgresKind, "postgresql:///d": postgresKind, "host=h dbname=d": postgresKind,
		"mysql://u:p@h/d": mysqlKind, "u:p@tcp(h:3306)/d": mysqlKind, "u@unix(/run/sock)/d": mysqlKind, "u:p@/d": mysqlKind,
		"sqlite:a": sqliteKind, "file:a?mode=ro": sqliteKind, "dir/a.db": sqliteKind,
		"": unknown, "redis://h": unknown, "u:p@h/a.db": unknown,
	} {
		if got := kindOf(text); got != want {
			t.Errorf("%q is of kind %d, want %d", text, got, want)
		}
	}
}

func TestMalformedDSNsAreNotQuoted(t *testing.T) {
	for _, text := range []string{
		"postgres://u:sec/ret@h/d", "postgres://u:123/secret@h/d",
		"postgres://u:123?secret@h/d", "postgres://u:123#secret@h/d",
		"postgres://u:x@secret@h/d", "postgres://u:%secret@h/d", "host=h password=top secret",
		"mysql://u:123/secret@h/d", "u:secret@tcp(h)/d?timeout=soon", "oracle://u:secret@h/d",
	} {
		if _, err := Open(text); err == nil || strings.Contains(err.Error(), "sec") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		`unknown command "postgres://u:a@b/c d@h/db"`: `unknown command "postgres://u:xxxxx@h/db"`,
		"postgres://h/db?password=s3&sslmode=x":       "postgres://h/db?password=xxxxx&sslmode=x",
		`host=h PASSWORD = 'a \' b' user=u`:           "host=h PASSWORD = xxxxx user=u",
		`bad: "root:p:a/ss@tcp(h:3306)/db"`:           `bad: "root:xxxxx@tcp(h:3306)/db"`,
		"root:/pass@tcp(h)/db":                        "root:xxxxx@tcp(h)/db",
		"postgres://u@h:5432/db is down":              "postgres://u@h:5432/db is down",
		"password authentication failed":              "password authentication failed",
	} {
		if got := Redact(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add("postgres://u:p@h/d")
	f.Add("mysql://u:p@h/d?tls=true")
	f.Add("u:p@tcp(h)/d")
	f.Fuzz(func(t *testing.T, text string) {
		db, err := Open(text) // which never connects
		if (db == nil) == (err == nil) {
			t.Fatalf("got %v and %v", db, err)
		}
		if db != nil {
			_ = db.Close()
		}
	})
}
