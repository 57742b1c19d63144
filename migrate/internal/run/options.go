package run

import "time"

// Options are a migration's settings. Package migrate describes them.
type Options struct {
	Choices Choices
	Limits
	Force             bool
	SingleTransaction bool
	RowsPerSecond     int
	MaxReplicaLag     time.Duration
	Progress          func(Progress)
}

// Limits bound the waits for locks.
type Limits struct {
	// LockTimeout is the longest that one attempt may hold up the application.
	LockTimeout time.Duration
	// LockWait is how long to keep trying, or to wait where that holds nobody up.
	LockWait time.Duration
}

// RetireOptions say how far Retire goes. Package migrate describes them.
type RetireOptions struct {
	Forget  bool
	Rewrite bool
}
