// Package lease gives each process a node of its own, leased in the
// application's PostgreSQL, MySQL or SQLite database:
//
//	gen, err := lease.Open(ctx, db)
//
// The generator renews its lease in the background, and Next makes no database
// call. Close frees the node.
//
// # Why no ID repeats
//
// A lease that relies on expiry alone fails when a process freezes or a clock is
// wrong. Here expiry decides only when a node may change hands. Uniqueness comes
// from the mark in each node's row: the highest tick that any holder of that node
// may have issued. A holder issues only ticks in its window, above the mark that it
// inherited and up to a mark that the database has acknowledged. Windows of one
// node never overlap, because:
//
//  1. A claim is a compare-and-swap on the row's version, which every write
//     bumps. So the mark that the claimant read is the one that it inherits, and
//     it starts above that.
//  2. Each claim has a new random token, and a renewal or a release touches the
//     row only while it has that token. A former holder's statements, however
//     late, do nothing.
//  3. A renewal can only raise the mark, so it is safe to repeat or to reorder.
//     The window widens only after a durable commit has been acknowledged.
//  4. A release lowers the mark, so that the next holder can start at once. The
//     generator is sealed first, which fails the swap of any call in flight and
//     yields the last tick issued. The mark goes down to that tick, and never
//     below the inherited one.
//
// No step trusts a clock, or a process to run on time. A holder that wakes from
// a freeze can issue only what is left of its own window, which its successor
// has skipped. When it moves to another node it starts above its own last tick
// too, so its IDs keep increasing.
//
// Clocks matter to availability alone. A reservation may reach no further than
// the TTL plus the skew limit beyond the database's time, or beyond the host's,
// so that one wrong clock cannot put a node out of use.
//
// # What the argument assumes
//
// The database keeps what it has acknowledged, which an asynchronous failover or
// a restore does not. A process's memory is not resumed twice from a snapshot. No
// generator from core.New uses a node in the leased range. All processes that
// write to a table use one namespace in one database.
package lease
