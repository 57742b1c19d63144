package script

import (
	"fmt"
	"maps"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// discardPlans changes no right, since PUBLIC never has a grant option. But a write to any schema's
// catalog row makes every backend plan again. PL/pgSQL would otherwise go on expecting the old type of
// NEW.id, and fail until its connection ends.
const discardPlans = "REVOKE GRANT OPTION FOR CREATE ON SCHEMA snowkey FROM PUBLIC"

// swap follows the parts' shapes from one piece to the next.
type swap struct {
	to     model.Shape
	shapes map[model.ObjectID]model.Shape
}

func newSwap(p *model.Plan, to model.Shape, now model.Shapes) swap {
	s := swap{to: to, shapes: map[model.ObjectID]model.Shape{}}
	for _, part := range p.Parts() {
		s.shapes[part] = now(part)
	}
	return s
}

// left returns those of a piece's parts that are still to be swapped.
func (s swap) left(piece model.Piece) model.Piece {
	return model.Filter(piece, func(part model.ObjectID) bool { return s.shapes[part] != s.to })
}

// take notes that parts have been swapped.
func (s swap) take(parts model.Piece) {
	for _, part := range parts {
		s.shapes[part] = s.to
	}
}

// at returns a copy that later pieces do not change, and that knows only the given tables.
func (s swap) at(tables []model.Name) swap {
	copied := swap{to: s.to, shapes: map[model.ObjectID]model.Shape{}}
	for _, table := range tables {
		copied.shapes[model.TableID(table)] = s.shapes[model.TableID(table)]
	}
	return copied
}

// columnName returns the name of the column that the swap brings in, after the pieces so far.
func (s swap) columnName(t *model.Table, column string) string {
	c := t.Column(column)
	if c == nil || s.shapes[model.TableID(t.Name)] == s.to {
		return column
	}
	return c.Twin(s.to.Other())
}

// swapPiece adds the transaction that swaps what is left of a piece. All that is bound to a column by
// number is dropped, and made again by name.
func (s *steps) swapPiece(swap swap, piece model.Piece, whole bool) {
	step := Step{Title: pieceTitle(piece, whole, swap.to), Kind: Swap, Parts: swap.left(piece), To: swap.to}
	step.Advice = "this step changed nothing; correct the cause, which may be in --cutover-sql or --rollback-sql, " +
		"and run the command again"
	only := s.plan.Only(step.Parts)
	step.Views, step.Tables = viewsToLock(only, swap.to, whole), tablesToLock(only)
	step.Slots = slotsToSwap(s.plan, only)
	before := swap.at(step.Tables)
	swap.take(step.Parts)
	after := swap.at(step.Tables)
	s.write(step, func(w *writer) {
		w.dropViews(Wrappers(only, swap.to)...)
		if swap.to == model.UUID {
			// A rollback begins once the new application has stopped, so its views go at the first chance.
			w.dropViews(TableViews(only, model.Bigint)...)
		}
		w.dropDependents(only)
		for _, t := range only.Tables {
			w.swapTable(t, swap.to)
		}
		w.runSuppliedSQL(only.SQLFor(swap.to))
		w.createDependents(only, before, after)
		w.alterFunctions(only.Functions)
		if len(only.Tables) > 0 {
			w.Add(discardPlans)
		}
	})
}

func pieceTitle(piece model.Piece, whole bool, to model.Shape) string {
	what := piece[0].String()
	others := model.Filter(piece[1:], func(part model.ObjectID) bool { return part != model.SuppliedSQL })
	if len(others) > 0 {
		what += fmt.Sprintf(" and %d more", len(others))
	}
	if whole {
		what = "the columns"
	}
	if to == model.UUID {
		return "swap " + what + " back"
	}
	return "swap " + what
}

// viewsToLock returns the views that a piece drops. The single transaction locks every table's views
// too, which stops new work at the door. A smaller piece would only spend its time waiting for each.
func viewsToLock(only *model.Plan, to model.Shape, whole bool) []model.Name {
	views := Wrappers(only, to)
	for _, v := range slices.Backward(only.Views) {
		views = append(views, v.On)
	}
	for _, t := range only.Tables {
		if whole {
			views = append(views, t.In(model.UUID))
		}
		if whole || to == model.UUID {
			views = append(views, t.In(model.Bigint))
		}
	}
	return views
}

// tablesToLock returns the tables that a piece alters. A child comes before its parent, as it does
// for a writer.
func tablesToLock(only *model.Plan) []model.Name {
	var tables []model.Name
	add := func(table model.Name) {
		if !slices.Contains(tables, table) {
			tables = append(tables, table)
		}
	}
	for _, t := range only.Tables {
		add(t.Name)
	}
	for _, k := range only.ForeignKeys {
		add(k.On)
		add(k.Parent)
	}
	for _, policy := range only.Policies {
		add(policy.On)
	}
	return tables
}

func (w *writer) dropDependents(only *model.Plan) {
	for _, policy := range only.Policies {
		w.Add("DROP POLICY " + on(policy.Name, policy.On))
	}
	for _, v := range slices.Backward(only.Views) {
		w.Add("DROP " + viewKind(v))
	}
	for _, x := range only.Statistics {
		w.Add("DROP " + statistics(x))
	}
	for _, k := range only.ForeignKeys {
		w.dropForeignKey(k)
	}
	for _, t := range only.Tables {
		for _, g := range t.Triggers {
			w.Add(dropTrigger(g))
		}
	}
}

// createDependents takes the swap as it stands before the piece, and after it.
func (w *writer) createDependents(only *model.Plan, before, swap swap) {
	for _, t := range only.Tables {
		for _, g := range t.Triggers {
			w.createGuardedTrigger(t, g, swap.to)
		}
	}
	for _, k := range only.ForeignKeys {
		w.createForeignKey(k, before, swap)
	}
	for _, x := range only.Statistics {
		w.Add(x.DefFor(swap.to))
		w.Add(fmt.Sprint("ALTER ", statistics(x), " SET STATISTICS ", x.Target))
		w.Add("ALTER " + statistics(x) + " OWNER TO " + ident(x.Owner))
		w.comment(statistics(x), x.Comment)
	}
	for _, v := range only.Views {
		w.createUserView(v, swap.to)
		if swap.to == model.Bigint {
			w.publishView(wrapper(w.plan, v, model.UUID))
		}
	}
	for _, policy := range only.Policies {
		w.Add(CreatePolicy(policy, swap.to))
		w.comment("POLICY "+on(policy.Name, policy.On), policy.Comment)
	}
}

// createForeignKey makes a foreign key on the incoming columns, whatever they are called by now.
// Only one of a key's two forms exists at a time, so that writers pay for one. The new one is enforced
// from this commit on, and is validated afterwards against rows that were just verified.
func (w *writer) createForeignKey(k *model.ForeignKey, before, after swap) {
	child, parent := w.plan.Table(k.On), w.plan.Table(k.Parent)
	if after.to == model.UUID {
		w.dropExtraIndexes(parent, after.shapes[model.TableID(k.Parent)])
	}
	def := func(swap swap) string {
		return sqltext.RenameInForeignKey(k.Def,
			func(column string) string { return swap.columnName(child, column) },
			func(column string) string { return swap.columnName(parent, column) })
	}
	w.addForeignKey(k, def(after), interimKinds[after.to], def(before))
}

func statistics(x *model.Statistic) string {
	return "STATISTICS " + ident(x.Schema) + "." + ident(x.Name)
}

func (w *writer) runSuppliedSQL(sql string) {
	if sql == "" {
		return
	}
	w.Try(sqltext.Render(templates, "supplied", struct {
		ViewSchemas         []string
		Block, UseUsualPath string
	}{
		UseUsualPath: model.UseUsualPathSQL,
		ViewSchemas:  slices.Sorted(maps.Keys(ViewSchemas(w.plan))),
		Block:        Execute(sql),
	}))
}

// Execute returns a statement that runs the user's SQL, which cannot then end the transaction.
func Execute(sql string) string {
	return "DO " + sqltext.Dollar(" BEGIN EXECUTE "+sqltext.Dollar("\n"+sql+"\n")+"; END ")
}
