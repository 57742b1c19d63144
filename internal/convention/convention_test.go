package convention

import (
	"strings"
	"testing"
)

func TestInterimNames(t *testing.T) {
	for _, c := range []struct {
		name   string
		serial int
		want   string
	}{
		{"users_email_key", 3, "users_email_key_snowkey_new3"},
		{"a_snowkey_new1", 2, "a_snowkey_new1_snowkey_new2"},
		{strings.Repeat("a", 50), 1, strings.Repeat("a", 50) + "_snowkey_new1"},
		{strings.Repeat("a", 63), 120, strings.Repeat("a", 48) + "_snowkey_new120"},
		{strings.Repeat("é", 31), 10, strings.Repeat("é", 24) + "_snowkey_new10"},
	} {
		if got := Interim(c.name, "new", c.serial); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
		if !IsReplacement(c.want, c.name) {
			t.Errorf("%q does not replace %q", c.want, c.name)
		}
	}
}

func TestOtherNamesAreNoReplacement(t *testing.T) {
	for _, candidate := range []string{"", "7", "key", "key_snowkey_new", "key_snowkey_old1", "key2_snowkey_new1"} {
		if IsReplacement(candidate, "key") {
			t.Errorf("%q replaces key", candidate)
		}
	}
}
