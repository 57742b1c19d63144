package survey

import "testing"

func TestWhatTheLinesOfShowGrantsGive(t *testing.T) {
	for _, c := range []struct {
		grants []string
		want   bool
	}{
		{[]string{"GRANT ALL PRIVILEGES ON *.* TO `root`@`localhost` WITH GRANT OPTION"}, true},
		{[]string{"GRANT SELECT, CREATE, DROP ON `my_app`.* TO `a`@`%`"}, true},
		{[]string{"GRANT CREATE ON `my\\_%`.* TO `a`@`%`"}, true},
		{[]string{"GRANT CREATE ON `my_app`.* TO PUBLIC"}, true},
		{[]string{"GRANT CREATE VIEW, CREATE ROUTINE ON `my_app`.* TO `a`@`%`"}, false},
		{[]string{"GRANT CREATE ON `my`.* TO `a`@`%`"}, false},
		{[]string{"GRANT CREATE ON `my.app`.* TO `a`@`%`"}, false},
		{[]string{"GRANT CREATE ON `my_app`.`users` TO `a`@`%`"}, false},
		{[]string{"GRANT `builders` TO `a`@`%`", "GRANT CREATE ON `my_app`.* TO `builders`"}, false},
		{[]string{"GRANT CREATE ON *.* TO `a`@`%`", "REVOKE CREATE ON `my_app`.* FROM `a`@`%`"}, false},
	} {
		if got := holds(c.grants, "CREATE", "my_app"); got != c.want {
			t.Errorf("%q: got %v, want %v", c.grants, got, c.want)
		}
	}
}
