package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/routine"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/supplied"
)

var (
	suppliedFails = kind{"supplied_sql_fails", "Correct the file."}
	notRehearsed  = kind{"supplied_sql_unrehearsed", "Try the cutover and its rollback on a copy of the database."}
)

var suppliedFlags = map[model.Shape]string{model.Bigint: "--cutover-sql", model.UUID: "--rollback-sql"}

// RehearseSuppliedSQL rehearses the files of a plan that awaits its cutover. The caller must roll tx back.
func RehearseSuppliedSQL(ctx context.Context, tx pgx.Tx, plan *model.Plan) (*Result, error) {
	db, err := open(ctx, tx, nil)
	if err != nil {
		return nil, err
	}
	s := &survey{database: db, underWay: true}
	s.Plan = plan
	for _, t := range s.tables {
		t.planned = plan.Table(t.Name)
	}
	if s.functions, err = s.readFunctions(ctx); err != nil {
		return nil, err
	}
	return &s.Result, s.rehearseSuppliedSQL(ctx)
}

// rehearseSuppliedSQL runs the cutover's file and then the rollback's, on clones.
func (s *survey) rehearseSuppliedSQL(ctx context.Context) error {
	choices := s.Plan.Choices
	if choices.CutoverSQL == "" || !s.session.MayCreateSchemas {
		return nil
	}
	words := slices.Concat(supplied.Parse(choices.CutoverSQL).Words(), supplied.Parse(choices.RollbackSQL).Words())
	err := s.onStage(ctx, func(empty *stage) error {
		st := &suppliedStage{stage: empty}
		objection, err := st.build(ctx, words, s.functions)
		if objection != "" {
			st.warn(notRehearsed, suppliedFlags[model.Bigint], "names something that cannot be cloned: "+objection)
		}
		if objection != "" || err != nil {
			return err
		}
		if works, err := st.rehearseFile(ctx, model.Bigint); !works || err != nil {
			return err
		}
		if err := st.checkNewVersions(ctx); err != nil {
			return err
		}
		_, err = st.rehearseFile(ctx, model.UUID)
		return err
	})
	if err != nil {
		return fmt.Errorf("rehearse the supplied SQL on clones: %w", err)
	}
	return nil
}

// rehearseFile swaps the clones, runs the file that goes with that swap, and reports whether it worked.
func (st *suppliedStage) rehearseFile(ctx context.Context, to model.Shape) (works bool, err error) {
	flag := suppliedFlags[to]
	swap, err := st.swapClones(ctx, to)
	if err != nil {
		return false, err
	}
	if objection, err := st.execute(ctx, swap...); objection != "" || err != nil {
		st.warn(notRehearsed, flag, "names something that cannot be cloned: "+objection)
		return false, err
	}
	objection, passedOver, err := st.runFile(ctx, to)
	if len(passedOver) > 0 {
		st.warn(notRehearsed, flag, "has statements that were only parsed, since they could touch the live tables: line "+
			strings.Join(passedOver, ", "))
	}
	switch {
	case objection == "":
	case st.incomplete:
		st.warn(notRehearsed, flag, objection+"; but the clones may lack something that the database will have")
	default:
		st.block(suppliedFails, flag, objection)
	}
	return objection == "", err
}

// runFile returns the first objection to a file, and the lines of the statements that were not run.
func (st *suppliedStage) runFile(ctx context.Context, to model.Shape) (objection string, lines []string, err error) {
	file := supplied.Parse(st.Plan.SQLFor(to))
	for i, s := range file {
		objection, ran, err := st.run(ctx, s)
		if objection == "" && err == nil {
			objection, err = st.objectToDrop(ctx, file[:i], s)
		}
		if objection != "" || err != nil {
			return fmt.Sprintf("fails at line %d: %s", s.Line, objection), lines, err
		}
		if !ran {
			st.incomplete = true
			lines = append(lines, fmt.Sprint(s.Line))
		}
	}
	objection, err = st.execute(ctx, st.remakeTriggers(to)...)
	if objection == "" && err == nil {
		objection, err = st.objectToOutcome(ctx, file)
	}
	if objection != "" {
		objection = "leaves the swap unable to make the views, policies and triggers again: " + objection
	}
	return objection, lines, err
}

// objectToDrop returns what PostgreSQL would say against dropping a real function, whose clone nothing uses.
func (st *suppliedStage) objectToDrop(
	ctx context.Context, earlier supplied.File, s *supplied.Statement,
) (string, error) {
	if s.Kind != supplied.OnFunction || !s.Tokens[0].Is("drop") || s.Tokens.Has("cascade") {
		return "", nil
	}
	for _, f := range st.clonedFunctions {
		if !(supplied.File{s}).Replaces(f.Name) {
			continue
		}
		users, err := st.usersOfDropped(ctx, f, false)
		if err != nil {
			return "", err
		}
		for _, user := range users {
			name := user.Object
			if user.Kind == model.ViewObject {
				name = user.Rel
			}
			// An earlier statement that names it has probably dropped it.
			if !st.isMadeAgain(user) && !slices.Contains(earlier.Words(), name) {
				return fmt.Sprintf("cannot drop %s, because %s depends on it; use CREATE OR REPLACE, or drop that first",
					f.object(), user.Description), nil
			}
		}
	}
	return "", nil
}

// objectToOutcome returns why the swap could not make its views, policies and triggers after the file.
func (st *suppliedStage) objectToOutcome(ctx context.Context, file supplied.File) (string, error) {
	for _, s := range file {
		if s.Kind == supplied.OnRelation && len(s.Targets) > 0 && st.droppedViews[s.Targets[0].Last()] {
			return fmt.Sprintf("line %d creates %s, which the swap makes itself", s.Line, s.Targets[0].Last()), nil
		}
	}
	for _, f := range st.clonedFunctions {
		users, err := st.usersOfDropped(ctx, f, true)
		if i := slices.IndexFunc(users, st.isMadeAgain); i >= 0 {
			return fmt.Sprintf("%s is gone, and %s needs it", f.object(), users[i].Description), err
		}
		if err != nil {
			return "", err
		}
	}
	return "", nil
}

// usersOfDropped returns what depends on a real function, if the stage has no clone with its signature,
// or with anySignature none of its name.
func (st *suppliedStage) usersOfDropped(
	ctx context.Context, f *function, anySignature bool,
) ([]*catalog.FunctionUser, error) {
	const hasClone = `SELECT EXISTS (SELECT FROM pg_proc clone JOIN pg_proc real USING (proname)
		WHERE real.oid = $1 AND clone.pronamespace = $2::text::regnamespace AND ($3 OR clone.proargtypes = real.proargtypes))`
	var exists bool
	err := st.tx.QueryRow(ctx, hasClone, f.OID, st.places[f.Name].Schema, anySignature).Scan(&exists)
	if exists || err != nil {
		return nil, err
	}
	return catalog.FunctionUsers(ctx, st.tx, []uint32{f.OID})
}

// isMadeAgain reports whether a swap drops an object before the supplied SQL, and makes it again afterwards.
func (st *suppliedStage) isMadeAgain(user *catalog.FunctionUser) bool {
	_, isOnView := st.Plan.Fingerprint[model.ObjectID{Kind: model.ViewObject, On: user.Name}]
	_, isDependent := st.Plan.Fingerprint[model.ObjectID{Kind: user.Kind, On: user.Name, Name: user.Object}]
	return isOnView || isDependent
}

// checkNewVersions blocks on a function that would fail just as surely after the cutover's file.
func (st *suppliedStage) checkNewVersions(ctx context.Context) error {
	onStage, err := catalog.Functions(ctx, st.tx)
	if err != nil {
		return err
	}
	schema := st.routineSchema()
	for _, old := range st.clonedFunctions {
		if !old.Replaced || st.accepts(old) {
			continue
		}
		for _, clone := range onStage {
			if clone.Name != st.places[old.Name] {
				continue
			}
			version := *clone
			version.Name, version.Triggers = old.Name, old.Triggers
			version.Body = strings.ReplaceAll(st.withRealNames(clone.Body), droppedSuffix, "")
			f := &function{Function: &routine.Function{Function: &version}}
			// The file may change the type of a column that stays.
			if f.Report = schema.Read(f.Function); f.Verdict == routine.Fails && f.Staying.Column == "" {
				st.block(suppliedFails, old.object(), "in the version that --cutover-sql leaves still "+f.explain(""))
				break
			}
		}
	}
	return nil
}
