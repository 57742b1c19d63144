package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Review returns the statements of the whole migration, for a person to read.
func (w *Writer) Review() (string, error) {
	start, err := w.Start("")
	phase := func(p run.Phase) Step {
		return Step{Title: "enter the phase " + string(p), SQL: state.ChangePhaseSQL(p)}
	}
	var sections []string
	oneLine := strings.NewReplacer("\n", " ", "\r", " ")
	add := func(command string, steps ...Step) {
		for _, step := range steps {
			sql := strings.Join(append(step.SQL, ""), ";\n")
			sections = append(sections, fmt.Sprintf("-- %s: %s\n%s", command, oneLine.Replace(step.Title), sql))
		}
	}
	add("start", append(start, phase(run.Started))...)
	add("cutover", phase(run.CutOver))
	add("finalize", phase(run.Finalizing))
	add("finalize", w.Finalize()...)
	return strings.Join(sections, "\n"), err
}
