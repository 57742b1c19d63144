package conformance_test

import (
	"fmt"
	"sync"
)

// tally counts the writers' transactions and deadlocks in each period of a test. It is only reported,
// because the numbers depend on the machine's load.
type tally struct {
	mutex   sync.Mutex
	periods []period
}

type period struct {
	name                    string
	transactions, deadlocks int
}

func (t *tally) begin(name string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.periods = append(t.periods, period{name: name})
}

func (t *tally) now() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.periods[len(t.periods)-1].name
}

func (t *tally) add(transactions, deadlocks int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	last := &t.periods[len(t.periods)-1]
	last.transactions += transactions
	last.deadlocks += deadlocks
}

func (t *tally) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return list(each(t.periods, func(p period) string {
		return fmt.Sprintf("%s %d/%d", p.name, p.deadlocks, p.transactions)
	}))
}
