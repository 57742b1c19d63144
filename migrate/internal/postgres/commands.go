package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
)

// command is the steps that one command runs.
type command struct {
	name  string
	steps []script.Step
	// optional marks steps that are only tried, and that others follow if they fail.
	optional bool
}

// commands returns the commands of a whole migration, in order.
func (s *session) commands(ctx context.Context, plan *model.Plan) ([]command, error) {
	pieces, err := s.cut(ctx, plan)
	if err != nil {
		return nil, err
	}
	unswapped := model.Everywhere(model.UUID)
	prepare, prepareErr := script.Prepare(plan, nil)
	start, startErr := script.Start(plan)
	whole, wholeErr := script.Cutover(plan, []model.Piece{plan.Parts()}, unswapped)
	inPieces, piecesErr := script.Cutover(plan, pieces, unswapped)
	finalize, finalizeErr := script.Finalize(plan)
	if err := errors.Join(prepareErr, startErr, wholeErr, piecesErr, finalizeErr); err != nil {
		return nil, err
	}
	commands := []command{{name: "prepare", steps: []script.Step{prepare}}, {name: "start", steps: start}}
	switch {
	case s.opts.SingleTransaction || len(pieces) == 1:
		commands = append(commands, command{name: "cutover", steps: whole})
	case s.leavesSlots(whole[0]):
		commands = append(commands,
			command{name: "cutover", steps: whole, optional: true},
			command{name: "cutover, if one transaction cannot get its locks", steps: inPieces})
	default:
		commands = append(commands, command{name: "cutover", steps: inPieces})
	}
	return append(commands, command{name: "finalize", steps: finalize}), nil
}

func printSQL(commands []command) string {
	var sections []string
	oneLine := strings.NewReplacer("\n", " ", "\r", " ")
	for _, c := range commands {
		for _, step := range c.steps {
			var section strings.Builder
			fmt.Fprintf(&section, "-- %s: %s\n", c.name, oneLine.Replace(step.Title))
			for _, statement := range step.SQL {
				section.WriteString(statement + ";\n")
			}
			for _, t := range step.Families {
				fmt.Fprintf(&section, "-- The statements for the indexes and constraints of %s depend on its partitions "+
					"at that time, and are left out.\n", oneLine.Replace(t.String()))
			}
			sections = append(sections, section.String())
		}
	}
	return strings.Join(sections, "\n")
}
