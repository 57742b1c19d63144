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
// A reservation may reach no further than the TTL plus the skew limit beyond the
// database's time, or beyond the host's, so that one wrong clock cannot put a node
// out of use.
//
// # When the database forgets
//
// A standby that is promoted may lack the last commits, and so know nothing of
// windows that are in use. Each namespace has a fence against that:
//
//  1. No window reaches further beyond the database's time than the horizon: the
//     namespace's longest TTL plus twice the skew limit.
//  2. Every read also gives the server's identity, and a write succeeds only on
//     the server that was read. So no reservation misses a change of primary.
//  3. A holder that finds a new primary first stores the fence: that server's
//     time plus the horizon. By 1, every forgotten window ends below it.
//  4. Every window granted from then on begins above the fence, also that of a
//     holder which keeps its node. Such a window ends at the horizon, so 1 still
//     holds if there is another failover.
//
// This part does trust clocks: the new primary's may be behind the old one's by
// no more than the skew limit, or, if that one was itself new, by no more than the
// failover took. A holder changes its connection at each renewal, so that it
// leaves a former primary that is still writable.
//
// # What the argument assumes
//
// A database loses commits only when another server takes over, and the former
// primary is soon out of use. A process's memory is not resumed twice from a
// snapshot. No generator from core.New uses a node in the leased range. All
// processes that write to a table use one namespace in one database.
package lease
