package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// database is what does not change between the rounds of a survey: the schema, and what has been
// read of the rows.
type database struct {
	tx       pgx.Tx
	session  *catalog.Session
	ourViews []model.Name
	// usualPath is the search path that the user's own code expects.
	usualPath []string
	tables    []*table
	byName    map[model.Name]*table
	// given holds the user's own choices, without the flags that later rounds try.
	given choices
	// trees are the parsed views, policies and the like.
	trees     []*tree
	viewTrees map[model.Name]*tree
	// answers holds the result of each query of the rows.
	answers map[string][]string
	// holders lists, for each UUID that has been looked up, the keys that hold it.
	holders map[string][]*column
}

func open(ctx context.Context, tx pgx.Tx, ourViews []model.Name) (*database, error) {
	db := &database{tx: tx, ourViews: ourViews, answers: map[string][]string{}, holders: map[string][]*column{}}
	var err error
	if db.session, err = catalog.ReadSession(ctx, tx); err != nil {
		return nil, err
	}
	if err := db.useUsualPath(ctx); err != nil {
		return nil, fmt.Errorf("set the search path: %w", err)
	}
	return db, db.readSchema(ctx)
}

// useUsualPath gives the transaction the connection's own search path, less the view schemas.
// A survey runs the user's code, such as checks and event triggers, which may leave schemas unsaid.
func (db *database) useUsualPath(ctx context.Context) error {
	if _, err := db.tx.Exec(ctx, model.UseUsualPathSQL); err != nil {
		return err
	}
	if err := db.tx.QueryRow(ctx, "SELECT pg_catalog.current_schemas(false)").Scan(&db.usualPath); err != nil {
		return err
	}
	db.usualPath = slices.DeleteFunc(db.usualPath, func(schema string) bool {
		return slices.ContainsFunc(db.ourViews, func(view model.Name) bool { return view.Schema == schema })
	})
	_, err := db.tx.Exec(ctx, setPath(db.usualPath))
	return err
}

func setPath(schemas []string) string {
	return "SET LOCAL search_path = " + cmp.Or(sqltext.Idents(schemas), "''")
}

// read returns the values that a query of the user's rows gives, row after row, as text. NULL is
// empty. It frees the query's locks at once, and asks no question twice.
func (db *database) read(ctx context.Context, query string) ([]string, error) {
	if answer, known := db.answers[query]; known {
		return answer, nil
	}
	results, err := db.tx.Conn().PgConn().Exec(ctx, "SAVEPOINT read; "+query+"; ROLLBACK TO read; RELEASE read").ReadAll()
	if err != nil {
		return nil, err
	}
	var answer []string
	for _, row := range results[1].Rows {
		for _, value := range row {
			answer = append(answer, string(value))
		}
	}
	db.answers[query] = answer
	return answer, nil
}

// count counts the rows of a table that meet a condition.
func (db *database) count(ctx context.Context, t *table, condition string) (int64, error) {
	answer, err := db.read(ctx, "SELECT count(*) FROM "+t.SQL()+" WHERE "+condition)
	if err != nil {
		return 0, fmt.Errorf("read %s: %w", t.Name, err)
	}
	return strconv.ParseInt(answer[0], 10, 64)
}

// hasRow reports whether any row of a table meets a condition.
func (db *database) hasRow(ctx context.Context, t *table, condition string) (bool, error) {
	answer, err := db.read(ctx, "SELECT true FROM "+t.SQL()+" WHERE "+condition+" LIMIT 1")
	if err != nil {
		return false, fmt.Errorf("read %s: %w", t.Name, err)
	}
	return len(answer) > 0, nil
}

// try runs statements, and returns PostgreSQL's objection to them, if any. The transaction stays usable.
func (db *database) try(ctx context.Context, sql ...string) (objection string, err error) {
	_, err = db.tx.Exec(ctx, "SAVEPOINT try; "+strings.Join(sql, "; ")+"; RELEASE try")
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	if !refused || !judgesStatement(refusal.Code) {
		return "", err
	}
	if _, err := db.tx.Exec(ctx, "ROLLBACK TO try; RELEASE try"); err != nil {
		return "", fmt.Errorf("undo a rehearsal: %w", err)
	}
	return refusal.Message, nil
}

// judgesStatement reports whether an SQLSTATE speaks of the statement, and not of the server's state.
func judgesStatement(code string) bool {
	return pgerrcode.IsFeatureNotSupported(code) ||
		pgerrcode.IsDataException(code) ||
		pgerrcode.IsIntegrityConstraintViolation(code) ||
		pgerrcode.IsPLpgSQLError(code) ||
		pgerrcode.IsSyntaxErrororAccessRuleViolation(code)
}
