// Package outside checks Snowkey as its users meet it: the code in the manual,
// other modules that import it, and other platforms. Its tests take minutes and
// download modules, so they have the build tag "outside"; `make outside` runs
// them, and `make docs` only those of the manual.
//
// # Go code in the manual
//
// Every go block in README.md and docs/ is type-checked. One with a package
// clause is a whole file. Any other holds statements, declarations or both: it
// needs no imports, may leave variables unused and return anything, and sees
// what the blocks above it declare and the variables in prelude (docs_test.go).
//
// A page declares what else it takes for granted in a comment that readers do
// not see, and exempts a block with a reason:
//
//	<!-- go
//	var db *sql.DB
//	-->
//
//	<!-- go skip: needs gin -->
package outside
