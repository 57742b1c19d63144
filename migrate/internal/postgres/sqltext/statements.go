package sqltext

import "cmp"

// Statements collects SQL, and the first fault met in making it.
type Statements struct {
	sql []string
	err error
}

// Add appends statements.
func (s *Statements) Add(sql ...string) { s.sql = append(s.sql, sql...) }

// Try appends the result of a call that makes one statement.
func (s *Statements) Try(sql string, err error) { s.TryAll([]string{sql}, err) }

// TryAll appends the result of a call that makes several statements.
func (s *Statements) TryAll(sql []string, err error) {
	s.Add(sql...)
	s.err = cmp.Or(s.err, err)
}

// Result returns the statements, or none of them if any could not be made.
func (s *Statements) Result() ([]string, error) {
	if s.err != nil {
		return nil, s.err
	}
	return s.sql, nil
}
