package main

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestMain(m *testing.M) { testdb.Main(m) }

func TestRun(t *testing.T) {
	postgres := testdb.Postgres(t)
	for _, dsn := range []string{"", postgres, postgres} { // the last finds the rows of the one before
		var out bytes.Buffer
		if err := run(t.Context(), dsn, &out); err != nil {
			t.Fatal(err)
		}
		var got struct {
			ID    string
			Edges struct {
				Posts []struct {
					ID       string
					AuthorID string `json:"author_id"`
				}
			}
		}
		if err := json.Unmarshal(out.Bytes(), &got); err != nil {
			t.Fatal(err)
		}
		if id, err := sqltype.Parse(got.ID); err != nil || id < 1<<53 || len(got.Edges.Posts) != 2 {
			t.Fatalf("want a user with a Snowflake ID and two posts, got %s", &out)
		}
		for _, post := range got.Edges.Posts {
			if post.AuthorID != got.ID || post.ID <= got.ID {
				t.Errorf("want newer posts by that user, got %s", &out)
			}
		}
	}
}
