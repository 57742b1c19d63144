package catalog

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// smallBytes is the size up to which a table is read in about a millisecond.
const smallBytes = 128 << 10

// ReadFamily reads the family of a partitioned table, which has the given shape.
func ReadFamily(
	ctx context.Context, tx pgx.Tx, plan *model.Plan, t *model.Table, shape model.Shape, hasTwins bool,
) (model.Family, error) {
	tops, err := readDetached(ctx, tx, plan, t, hasTwins)
	if err != nil {
		return nil, err
	}
	tops[t.Name] = shape
	r := &familyReader{tx: tx, members: map[uint32]*model.Member{}}
	if err := r.readMembers(ctx, t, tops); err != nil {
		return nil, err
	}
	if err := r.readIndexes(ctx); err != nil {
		return nil, err
	}
	return r.family, r.readConstraints(ctx)
}

type familyReader struct {
	tx      pgx.Tx
	family  model.Family
	oids    []uint32
	members map[uint32]*model.Member
}

type memberRow struct {
	model.Name
	OID, ParentOID  uint32
	Attachment      uint32
	Leaf, Detaching bool
	Bytes           int64
	Columns         map[string]model.MemberColumn
}

func (r *familyReader) readMembers(ctx context.Context, t *model.Table, tops map[model.Name]model.Shape) error {
	args := byName(slices.Collect(maps.Keys(tops)))
	columns := slices.Concat(twins(t, model.UUID), twins(t, model.Bigint))
	for _, c := range t.Columns {
		columns = append(columns, c.Name)
	}
	args["columns"], args["trigger"] = columns, model.FirstTrigger
	rows, err := read[memberRow](ctx, r.tx, "members", args)
	for _, row := range rows {
		m := &model.Member{
			Name: row.Name, Parent: r.members[row.ParentOID], Shape: tops[row.Name], Columns: row.Columns,
			Leaf: row.Leaf, Small: row.Bytes <= smallBytes, Detaching: row.Detaching, Attachment: row.Attachment,
		}
		if m.Parent != nil {
			m.Shape = m.Parent.Shape
			m.Parent.Partitions = append(m.Parent.Partitions, m)
		}
		r.family = append(r.family, m)
		r.oids = append(r.oids, row.OID)
		r.members[row.OID] = m
	}
	return err
}

type memberIndexRow struct {
	OID, TableOID, ParentOID           uint32
	Name, Def, Tablespace              string
	Valid, Unique, Primary, Constraint bool
	Uses, Labels                       []string
	Comment, ConstraintComment         string
	Clustered, ReplicaIdentity         bool
}

func (r *familyReader) readIndexes(ctx context.Context) error {
	rows, err := read[memberIndexRow](ctx, r.tx, "member_indexes", pgx.StrictNamedArgs{"oids": r.oids})
	indexes := map[uint32]*model.MemberIndex{}
	for _, row := range rows {
		m := r.members[row.TableOID]
		x := &model.MemberIndex{Valid: row.Valid, Labels: row.Labels, Index: model.Index{
			Object: model.Object{On: m.Name, Name: row.Name, Uses: row.Uses, Comment: row.Comment},
			Unique: row.Unique, Primary: row.Primary,
			Constraint: row.Constraint, ConstraintComment: row.ConstraintComment,
			Tablespace: row.Tablespace, Clustered: row.Clustered, ReplicaIdentity: row.ReplicaIdentity,
		}}
		_, x.Def, _ = sqltext.Cut(row.Def, "USING")
		x.Top = x
		if parent := indexes[row.ParentOID]; parent != nil {
			x.Top = parent.Top
		} else if x.Def == "" {
			continue // Its table has just been dropped or attached.
		}
		indexes[row.OID] = x
		m.Indexes = append(m.Indexes, x)
	}
	return err
}

type memberConstraintRow struct {
	OID, TableOID, ParentOID uint32
	Name                     string
	Valid                    bool
	Schema, Rel              string
	Columns                  []string
}

func (r *familyReader) readConstraints(ctx context.Context) error {
	rows, err := read[memberConstraintRow](ctx, r.tx, "member_constraints", pgx.StrictNamedArgs{"oids": r.oids})
	constraints := map[uint32]*model.MemberConstraint{}
	for _, row := range rows {
		k := &model.MemberConstraint{
			Name: row.Name, Valid: row.Valid,
			Parent: model.Name{Schema: row.Schema, Rel: row.Rel}, Columns: row.Columns,
		}
		k.Top = k
		if parent := constraints[row.ParentOID]; parent != nil {
			k.Top = parent.Top
		}
		constraints[row.OID] = k
		m := r.members[row.TableOID]
		m.Constraints = append(m.Constraints, k)
	}
	return err
}
